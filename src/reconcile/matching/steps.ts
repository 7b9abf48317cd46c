import { pairById } from './by-id.js';
import { pairBySimilarity } from './by-similarity.js';
import type { Matcher } from './matcher.js';
import { byPathAndTitle, isUntitled, type KnownSide, type Side } from './sides.js';

const byTitle = ({ plainTitle }: Side): string => plainTitle;

const byEverything = ({ identity: { path, id, section, sketch }, plainTitle }: Side): string =>
  JSON.stringify([path, id, plainTitle, sketch, id === null && section]);

/** The steps of matching, from the surest sign to the weakest. Each works on what those before it left. */
export function pairUp(matcher: Matcher<KnownSide>): void {
  const { similarity } = matcher;
  matcher.pairBy((side) => `${byEverything(side)}${side.target}${side.finished}`);
  // The rounds of a recurring item differ by their targets. Their sections and status notes change as they are ticked.
  matcher.pairBy(
    (side) => side.target && JSON.stringify([byPathAndTitle(side), side.identity.id, side.target]),
    (item, known) => similarity.ofBodies(item, known) === null || similarity.bodiesAgree(item, known),
  );
  matcher.pairBy(byEverything);
  matcher.pairBy(byTitle, (item, known) => similarity.bodiesAgree(item, known));
  // A line that is only an ID has nothing else by which to keep its issue.
  matcher.pairBy(
    ({ identity: { path, id } }) => id && `${path}\n${id}`,
    (item) => isUntitled(item.identity),
  );
  matcher.pairBy((side) => side.identity.id && `${side.identity.id}\n${byPathAndTitle(side)}`);
  matcher.pairBy(byTitle, (item, known) => item.identity.path === known.identity.path && matcher.hasUsedId(item));
  matcher.pairBy(
    ({ identity: { id }, plainTitle, finished }) => id && JSON.stringify([id, plainTitle, finished]),
    (item, known) => !similarity.bodiesDisagree(item, known),
  );
  pairById(matcher);
  matcher.pairBy(byPathAndTitle, (item, known) => !similarity.bodiesDisagree(item, known));
  // Across documents, pairs that close and reopen nothing come first, since they show which documents were renamed.
  matcher.pairBy(
    byTitle,
    (item, known) => !item.finished && !known.finished && !similarity.bodiesDisagree(item, known),
  );
  matcher.pairBy(byTitle, (item, known) => !similarity.bodiesDisagree(item, known));
  pairBySimilarity(matcher);
  // A title over an unrelated text: a rewrite in its own document, or a closing note. It reopens nothing.
  matcher.pairBy(byTitle, (item, known) => {
    const [now, before] = [item.identity.id, known.identity.id];
    if (item.finished && now !== null && before !== null && now !== before) return false;
    return matcher.isSameDocument(item, known) ? item.finished || !known.finished : item.finished && !known.finished;
  });
}
