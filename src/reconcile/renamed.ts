import { groupBy } from '../model/group.js';
import { type Issue, markerOf } from '../model/issue.js';
import type { Identity } from '../model/marker.js';
import { isGone } from './matching/sides.js';
import { plainTitle } from './matching/words.js';

export interface FormerName {
  project: string;
  /** How many of the items it already has an issue for. */
  count: number;
}

/**
 * The project whose issues are those of at least half of the items that are about to get new ones: in all likelihood
 * this one, under an earlier name. Projects of the same configuration are no suspects, since two may well share titles.
 */
export function findFormerName(
  toCreate: readonly Pick<Identity, 'key' | 'title'>[],
  issues: readonly Issue[],
  isConfigured: (project: string) => boolean,
): FormerName | null {
  const markers = issues
    .flatMap((issue) => (isGone(issue) ? [] : (markerOf(issue) ?? [])))
    .filter(({ project }) => !isConfigured(project));
  const suspects = [...groupBy(markers, ({ project }) => project)].map(([project, theirs]) => {
    const [keys, titles] = [
      new Set(theirs.map(({ key }) => key)),
      new Set(theirs.map(({ title }) => plainTitle(title))),
    ];
    const shared = toCreate.filter(({ title }) => titles.has(plainTitle(title)));
    // One title in common is chance, unless it also stands in the same file.
    return { project, count: shared.length > 1 || shared.some(({ key }) => keys.has(key)) ? shared.length : 0 };
  });
  const [likeliest] = suspects.sort((a, b) => b.count - a.count || a.project.localeCompare(b.project));
  return likeliest && likeliest.count > 0 && likeliest.count >= toCreate.length / 2 ? likeliest : null;
}
