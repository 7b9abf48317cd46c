import type { Issue, IssueHandle } from '../../model/issue.js';
import type { Identity } from '../../model/marker.js';
import { Pairing } from '../../model/pairing.js';
import { byPathAndTitle, type IssueSide, issueSide, type Side } from './sides.js';
import { Similarity } from './similarity.js';
import { plainTitle } from './words.js';

/** For the items whose create was sent: the issue without a marker that has the item's title, document and text. */
export function pairOrphans(sent: readonly Identity[], orphans: readonly Issue[]): Map<Identity, IssueHandle> {
  const pairing = new Pairing<Side, IssueSide>(
    sent.map((identity) => ({ identity, plainTitle: plainTitle(identity.title), finished: false, target: null })),
    orphans.map((issue) => issueSide(issue)),
  );
  const similarity = new Similarity([]);
  pairing.pairBy(byPathAndTitle, (item, orphan) => similarity.bodiesAgree(item, orphan));
  pairing.pairBy(byPathAndTitle, (item, orphan) => !similarity.bodiesDisagree(item, orphan));
  return new Map([...pairing.pairs].map(([{ identity }, { handle }]) => [identity, handle]));
}
