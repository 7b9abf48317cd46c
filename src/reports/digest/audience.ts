import type { Priority } from '../../model/item.js';

/** What one channel wants to hear. */
export interface Audience {
  projects?: readonly string[] | undefined;
  minPriority?: Priority | undefined;
  rules?: readonly string[] | undefined;
  remindEveryDays: number;
}

function matches(pattern: string, name: string): boolean {
  const literals = pattern.split('*').map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^${literals.join('.*')}$`, 'i').test(name);
}

export const wantsProject = ({ projects }: Audience, name: string): boolean =>
  projects?.some((pattern) => matches(pattern, name)) ?? true;

export const wantsPriority = ({ minPriority }: Audience, priority: Priority | null | undefined): boolean =>
  minPriority === undefined || (priority !== null && priority !== undefined && priority <= minPriority);

export const wantsRule = ({ rules }: Audience, rule: string): boolean => rules?.includes(rule) ?? true;
