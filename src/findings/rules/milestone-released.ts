import { aboutItem, type Rule } from '../rule.js';

/** `v1.2`, `Before 0.4.0`, `2.0 (spring)`; not `Phase 2`, `after 1.0`, `1.x` or `1.0+`. */
const MILESTONE =
  /^(?:(?:before|by|for|release|version) )?(?:v(\d+(?:\.\d+)*)|(\d+(?:\.\d+)+))(?:$|:| [(:–—-]| release$)/i;

/** Not `v1.2.0-rc.1`, which comes before the release, nor `cart@1.2.0`, which may be another package's. */
const TAG = /^(?:releases?[/-])?v?(\d+(?:\.\d+)*)$/i;

/** Equal for a milestone and its tag: a version less its trailing zeros, or else the whole name. */
function releaseOf(name: string, pattern: RegExp): string {
  const [, prefixed, bare] = pattern.exec(name) ?? [];
  const version = prefixed ?? bare;
  return version ? `version ${version.replace(/(\.0)+$/, '')}` : `name ${name.toLowerCase()}`;
}

export const milestoneReleased: Rule = {
  name: 'milestone-released',
  severity: 'warning',
  needs: ({ unfinished }) => ({ tags: unfinished.some(({ milestone }) => milestone !== null) }),
  find({ unfinished }, { tags }) {
    const released = new Map(tags?.map((tag) => [releaseOf(tag, TAG), tag]));
    return unfinished.flatMap((item) => {
      const tag = item.milestone && released.get(releaseOf(item.milestone, MILESTONE));
      if (!tag) return [];
      const fact = `is unfinished, but its milestone ${item.milestone} has been released (tag ${tag}).`;
      return aboutItem(item, `${fact} Close it, or move it to a later milestone.`, item.milestone);
    });
  },
};
