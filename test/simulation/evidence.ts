import { isListed } from './backlog.js';
import { SUBJECTS, TEXT, TITLE, titleOf } from './subjects.js';

/**
 * What a careful person could tell from the documents, worked out from the edits that the history made. No words are
 * counted here, and nothing is asked of debtsync. A "version" is an item as it was at a run that wrote to its issue.
 */

export const versionOf = (item) => ({ ...item, path: item.file.path });

const isOpen = ({ status }) => status === 'open';

function compareTitles(a, b) {
  if (titleOf(a) === titleOf(b)) return 'same';
  const [left, right] = [a, b].map(({ subject }) => SUBJECTS[subject].family ?? subject);
  return left === right && a.title !== TITLE.unrelated && b.title !== TITLE.unrelated ? 'like' : 'different';
}

function compareTexts(a, b) {
  if (a.text === null || b.text === null) return 'none';
  if (a.subject !== b.subject) return 'different';
  if (a.text === b.text) return 'same';
  return a.text === TEXT.unrelated || b.text === TEXT.unrelated ? 'different' : 'like';
}

function compare(version, item) {
  const inPlace = version.path === item.file.path;
  const [title, text] = item.isCut
    ? ['different', 'none']
    : [compareTitles(version, item), compareTexts(version, item)];
  const hasId = item.id !== null && version.id === item.id;
  const hasOtherId = item.id !== null && version.id !== null && !hasId;
  return { title, text, inPlace, sameId: hasId && inPlace, hasOtherId, sharesText: text === 'same' || text === 'like' };
}

/** How surely an item can be traced to an earlier version of itself: `certain`, `doubtful` or `untraceable`. */
function trace(version, item, isClosed) {
  const { title, text, inPlace, sameId, hasOtherId, sharesText } = compare(version, item);
  if (title !== 'different' && (sharesText || (sameId && text === 'none'))) return 'certain';
  if (title === 'same' && (sameId || (inPlace && text === 'none' && !hasOtherId))) return 'certain';
  if (text === 'same' && (sameId || (isOpen(version) && isOpen(item) && !isClosed))) return 'certain';
  if (sameId || text === 'same') return 'doubtful';
  // From here on, the same signs would also fit a new item beside finished work.
  if (!isOpen(version) && isOpen(item)) return 'untraceable';
  if (title === 'same' && text === 'none') return isOpen(item) && !isClosed ? 'certain' : 'doubtful';
  if (title === 'same') return inPlace ? 'doubtful' : 'untraceable';
  if (hasOtherId) return 'untraceable';
  const isReworded =
    title === 'like' && text === 'none' && inPlace && [version.title, item.title].includes(TITLE.first);
  return isReworded || text === 'like' ? 'doubtful' : 'untraceable';
}

function isUnchanged(version, item) {
  const { title, inPlace, hasOtherId } = compare(version, item);
  return title === 'same' && version.text === item.text && inPlace && !hasOtherId;
}

/** Whether an item stands just where, and as, its issue remembers it. Nothing else can then claim either of them. */
function isAnchored(world, item) {
  const { versions, isDamaged, isUntrusted } = world.recordOf(item);
  const isKnown = isListed(item) && versions.length > 0 && !isDamaged && !isUntrusted;
  return isKnown && !world.backlog.isDisguised(item) && versions.every((version) => isUnchanged(version, item));
}

/** Earlier versions of other items that this item resembles, and that are not plainly taken. */
function rivalsOf(world, item) {
  if (!isListed(item) || isAnchored(world, item)) return [];
  return world.backlog.items
    .filter((other) => other !== item && !isAnchored(world, other))
    .flatMap((other) =>
      world.recordOf(other).versions.map((version) => ({ other, version, ...compare(version, item) })),
    )
    .filter(
      ({ title, version, sharesText }) => title !== 'different' || sharesText || (item.id && version.id === item.id),
    );
}

/** Whether the documents look just as they would if the item were the rival's own. */
function passesFor(world, item, { other, version, title, text, inPlace, sameId, sharesText }) {
  const keepsText = (each, earlier) => isListed(each) && compare(earlier, each).sharesText;
  const record = world.recordOf(item);
  if (sharesText) return true;
  const hasOwnText = record.versions.length > 0 && record.versions.every((own) => keepsText(item, own));
  if (text === 'different' && (hasOwnText || keepsText(other, version))) return false;
  // A finished item under an old ID reads as a closing note.
  if (title === 'different') return sameId && !isOpen(item);
  if (inPlace) return text === 'none' || title === 'same' || sameId;
  // Across files, what was finished before neither closes an issue nor hands one on.
  if (isOpen(item) ? !isOpen(version) : isOpen(version) && record.wasFinished) return false;
  return text === 'none' || title === 'same';
}

/** Two lines of one file that a reader would take for one item, stated twice. */
function areRepeats(a, b) {
  if (a.file !== b.file) return false;
  if (a.id !== null && a.id === b.id) return true;
  if (a.subject === b.subject) return (isOpen(a) && isOpen(b)) || !a.target || !b.target || a.target === b.target;
  return titleOf(a) === titleOf(b) && compareTexts(a, b) !== 'different';
}

function tracesOf(world, item) {
  const isClosed = world.issueOf(item)?.state !== 'open';
  return world.recordOf(item).versions.map((version) => trace(version, item, isClosed));
}

/** An issue follows its item to another project only while the item is open, and has its title and text. */
function isLostBetweenProjects(world, item) {
  const { installation } = world;
  const { projects, versions, isDamaged, isUntrusted } = world.recordOf(item);
  if (projects.every((project) => installation.inherits(project, item.file) || !installation.hasHeirOf(project)))
    return false;
  const isRecognized = (version) =>
    version.title === item.title && compareTexts(version, item) !== 'different' && isOpen(version);
  return isDamaged || isUntrusted || item.isCut || item.isIgnored || !isOpen(item) || !versions.every(isRecognized);
}

/** An issue that no project vouches for could be another team's, unless it is plainly this item's. */
function isUnrecognizable(world, item) {
  const { versions, isUntrusted } = world.recordOf(item);
  if (!isUntrusted && !world.isUnclaimed(item)) return false;
  return versions.some((version) => {
    const { title, text, inPlace } = compare(version, item);
    const isMoved = title === 'same' && text === 'same' && world.issueOf(item)?.state === 'open';
    return inPlace ? title !== 'same' && text !== 'same' : !isMoved;
  });
}

/**
 * Whether the documents still show which item is which. An edit that would end this is not made: after it, two
 * histories with different right answers would look the same, and no program could pass both.
 */
export function isDecidable(world) {
  const { backlog } = world;
  const present = backlog.items.filter(({ isPresent }) => isPresent);
  return present.every((item) => {
    const { versions } = world.recordOf(item);
    if (item.file.isBlank || present.some((other) => other !== item && areRepeats(item, other))) return false;
    if (isLostBetweenProjects(world, item) || isUnrecognizable(world, item)) return false;
    if (item.isCut)
      return (
        !item.isIgnored &&
        !item.isIndented &&
        versions.length > 0 &&
        versions.every((version) => compare(version, item).sameId)
      );
    const isHidden = item.isIgnored || backlog.isDisguised(item);
    if (isHidden && versions.some((version) => version.title !== item.title || version.path !== item.file.path))
      return false;
    if (tracesOf(world, item).includes('untraceable')) return false;
    return !rivalsOf(world, item).some((rival) => passesFor(world, item, rival));
  });
}

/** Whether debtsync may hold the item and ask. Everywhere else, it has to act. */
export function isDoubtful(world, item) {
  const { versions, isUntrusted, isDamaged, projects } = world.recordOf(item);
  const isInherited = (project) => world.installation.inherits(project, item.file);
  if (isUntrusted || !projects.every(isInherited)) return true;
  if (item.link !== null && !item.isCut) return false;
  if (tracesOf(world, item).some((each) => each !== 'certain')) return true;

  // The rounds of a recurring item share one text, which then does not say which is which.
  const isRound = world.backlog.items.some((other) => other !== item && other.subject === item.subject);
  if (isRound && !versions.every((version) => isUnchanged(version, item))) return true;
  const hasOwnText = versions.length > 0 && versions.every((version) => compare(version, item).sharesText);
  if (hasOwnText && !isDamaged) return false;
  if (rivalsOf(world, item).length > 0) return true;
  if (versions.length > 0 && !isDamaged) return false;
  // It needs a new issue, and one that this project cannot vouch for looks like it.
  return world.backlog.items.some((other) => {
    const theirs = world.recordOf(other);
    const isOutside = theirs.isCopied || !theirs.projects.every(isInherited);
    const looksAlike = (version) => compareTitles(version, item) !== 'different' || compare(version, item).sharesText;
    return isOutside && theirs.versions.some(looksAlike);
  });
}
