import { createHash } from 'node:crypto';

const hex = (length: number, ...parts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, length);

/** One project in one team. Linear's ids are shared by all its workspaces, so a project's name alone would clash. */
export const scopeOf = (teamId: string, project: string): string => hex(16, teamId, project);

const checksumOf = (stem: string): string => hex(6, 'debtsync', stem);
const signatureOf = (stem: string, scope: string): string => hex(8, scope, stem);

/**
 * The id of an item's issue, in the form of a version 4 UUID. Linear refuses to make an id twice, so a create can be
 * repeated. The next generation is used when the id is taken by a deleted issue, or by an item since renamed.
 *
 * Its last digits are a check on its first, so that the id alone tells whose an issue is. Existing issues depend
 * on this derivation: it can be added to, and never changed.
 */
export function issueIdOf(scope: string, born: string, generation: number): string {
  const stem = hex(16, scope, born, generation);
  const digits = stem + checksumOf(stem) + signatureOf(stem, scope);
  return digits.replace(/^(.{8})(.{4})(.{3})(.{3})/, '$1-$2-4$3-8$4-');
}

const MOST_DASHBOARDS = 50;
const dashboardIds = new Map<string, string[]>();

/** The ids that a project's dashboard can have, in the order in which they are tried. No item's key lacks a `#`. */
export function dashboardIdsOf(scope: string): string[] {
  const ids =
    dashboardIds.get(scope) ?? Array.from({ length: MOST_DASHBOARDS }, (_, at) => issueIdOf(scope, 'dashboard', at));
  dashboardIds.set(scope, ids);
  return ids;
}

export function makerOf(id: string, scope: string): 'this project' | 'another project' | 'someone else' {
  const digits = id.replace(/^(.{8})-(.{4})-4(.{3})-8(.{3})-/, '$1$2$3$4');
  const stem = digits.slice(0, 16);
  if (digits.slice(16, 22) !== checksumOf(stem)) return 'someone else';
  return digits.slice(22) === signatureOf(stem, scope) ? 'this project' : 'another project';
}

export const isUuid = (text: string): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text);
