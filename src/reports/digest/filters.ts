import type { Priority } from '../../model/item.js';
import type { ProjectResult } from '../../model/run.js';

/** What one channel wants to hear. */
export interface ChannelFilters {
  projects?: readonly string[] | undefined;
  minPriority?: Priority | undefined;
  rules?: readonly string[] | undefined;
  remindEveryDays: number;
}

function matches(pattern: string, name: string): boolean {
  const literals = pattern.split('*').map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^${literals.join('.*')}$`, 'i').test(name);
}

/** The names by which a filter or an alert may know a project. */
export const namesOf = ({ name, organizationEntry }: ProjectResult): string[] =>
  organizationEntry === undefined ? [name] : [name, organizationEntry];

export function wantsProject({ projects }: ChannelFilters, project: ProjectResult): boolean {
  if (!projects) return true;
  // Nobody knows which repositories a failed listing hides, so every channel that may want one is told.
  if (project.name === project.organizationEntry && projects.some((pattern) => /^\*|\//.test(pattern))) return true;
  return projects.some((pattern) => namesOf(project).some((name) => matches(pattern, name)));
}

export const wantsPriority = ({ minPriority }: ChannelFilters, priority: Priority | null | undefined): boolean =>
  minPriority === undefined || (priority !== null && priority !== undefined && priority <= minPriority);

export const wantsRule = ({ rules }: ChannelFilters, rule: string): boolean => rules?.includes(rule) ?? true;
