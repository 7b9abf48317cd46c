import type { Issue } from '../../model/issue.js';
import type { Ledger } from '../../model/ledger.js';
import type { Tracker } from '../../model/tracker.js';
import { watchStoreIn } from '../../state/watch-store.js';
import { fingerprintOfIssues } from './fingerprint.js';

/** The same tracker, which adds each write to what the project has seen. So the watch does not take it for a change. */
export function notingWrites(tracker: Tracker, project: string, ledger: Ledger): Tracker {
  const { seen } = watchStoreIn(ledger);
  async function note(versions: readonly Issue[]): Promise<void> {
    const last = await seen.get(project);
    if (last) await seen.write([[project, { ...last, issues: fingerprintOfIssues(project, versions, last.issues) }]]);
  }
  /** For the writes that do not answer with the issue. */
  const noteByReading = async (before: Issue) => note([before, ...(await tracker.read([before.id]))]);
  // The write has landed, and its caller must hear so. A note that is lost costs one needless sync.
  const quietly = (noting: Promise<void>) => noting.catch(() => {});

  return {
    batchSize: tracker.batchSize,
    describe: () => tracker.describe(),
    listOurs: () => tracker.listOurs(),
    listAll: (narrowing) => tracker.listAll(narrowing),
    read: (ids) => tracker.read(ids),
    resolve: (references) => tracker.resolve(references),
    activity: (issues) => tracker.activity(issues),
    comment: (comments) => tracker.comment(comments),
    outsideEditors: (dashboard) => tracker.outsideEditors(dashboard),
    checkUp: () => tracker.checkUp(),

    async create(drafts) {
      const results = await tracker.create(drafts);
      await quietly(note(results.flatMap(({ issue }) => issue ?? [])));
      return results;
    },
    async update(amendments) {
      const results = await tracker.update(amendments);
      const versions = amendments.flatMap(({ issue }, at) => (results[at]?.issue ? [issue, results[at].issue] : []));
      await quietly(note(versions));
      return results;
    },
    async saveDashboard(draft, existing) {
      const saved = await tracker.saveDashboard(draft, existing);
      if (saved) await quietly(note(existing ? [existing, saved] : [saved]));
      return saved;
    },
    async closeAsDuplicate(duplicate, survivor) {
      await tracker.closeAsDuplicate(duplicate, survivor);
      await quietly(noteByReading(duplicate));
    },
    async detach(issue) {
      await tracker.detach(issue);
      await quietly(noteByReading(issue));
    },
  };
}
