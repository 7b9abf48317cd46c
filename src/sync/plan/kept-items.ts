import { groupBy } from '../../model/group.js';
import { isFinished } from '../../model/item.js';
import { decodeText } from '../../model/text.js';
import { findTitles, outnumbered } from '../../reconcile/matching/in-text.js';
import type { Matching } from '../../reconcile/matching/match.js';
import { recover } from '../../reconcile/matching/recover.js';
import type { IssueSide } from '../../reconcile/matching/sides.js';
import { type Absence, isOpen } from '../../reconcile/removed-items.js';
import { isRetracted } from '../../reconcile/undo.js';
import { type ProjectContext, readAgain } from './context.js';

/** The issues of unfinished work that no item was matched to, by the readable document that they came from. */
function missingByDocument({ documents, snapshot }: ProjectContext, { leftIssues }: Matching) {
  const missing = groupBy(
    leftIssues.filter(
      (side) => side.certain && side.issue && !isRetracted(side.issue) && (!side.finished || isOpen(side)),
    ),
    ({ identity }) => identity.path,
  );
  const files = new Map(snapshot.files.map((file) => [file.path, file]));
  return documents.flatMap((document) => {
    const [issues, file] = [missing.get(document.path), files.get(document.path)];
    if (!issues || !file || !document.readable) return [];
    const starts = new Set(document.items.map(({ line }) => line));
    const { text } = decodeText(file.bytes);
    const found = findTitles(text, issues);
    const titledLines = (side: IssueSide) => (found.get(side) ?? []).filter((line) => !starts.has(line));
    const deleted = outnumbered(text, issues, titledLines);
    const linesOf = (side: IssueSide) => (deleted.has(side) ? [] : titledLines(side));
    return { document, text, issues, starts, linesOf };
  });
}

/**
 * An item that has an issue stays an item for as long as its text is in the document, whatever the reader thinks of it
 * tonight. This reads the documents again with such lines kept. Null if there are none.
 */
export async function withKeptItems(context: ProjectContext, matching: Matching): Promise<ProjectContext | null> {
  const paired = groupBy(matching.pairs.keys(), ({ item }) => item.path);
  const kept = new Map<string, string[]>();
  for (const { document, issues, starts, linesOf } of missingByDocument(context, matching)) {
    // An issue closed by hand stays unmatched for good, and is not worth a second reading each night.
    const sought = issues.filter((side) => isOpen(side) || linesOf(side).length > 0);
    if (sought.length === 0) continue;
    const { path } = document;
    const titles = paired.get(path)?.map(({ identity }) => identity.title) ?? [];
    const resembling = sought.map(({ identity, plainTitle }) => ({ title: identity.title, plainTitle }));
    const [probe] = (await readAgain(context, () => ({ exactly: titles, resembling }), path)).documents;
    const recovered = recover(probe?.items.filter(({ line }) => !starts.has(line)) ?? [], sought);
    if (recovered.length > 0) kept.set(path, [...titles, ...recovered.map((item) => (item.asWritten ?? item).title)]);
  }
  if (kept.size === 0) return null;
  // A row gives way to a plan that has an issue, unless the reader knows that the row has one too.
  for (const [path, sides] of paired) {
    if (!kept.has(path) && sides.some(({ item }) => item.asWritten))
      kept.set(
        path,
        sides.map(({ identity }) => identity.title),
      );
  }
  return readAgain(context, (path) => {
    const exactly = kept.get(path);
    return exactly && { exactly, resembling: [] };
  });
}

/** The targets of the document's finished items by line, ignored ones included. Such a line may be a past round. */
async function finishedTargets({ read, optionsFor }: ProjectContext, path: string, text: string) {
  const bytes = Buffer.from(text.replace(/<!--\s*debtsync\b[^>\n]*-->/gi, ''));
  const options = { ...optionsFor(path), keep: undefined };
  const { documents } = await read({ files: [{ path, bytes, options }], plans: { files: [], unreadable: [] } });
  const finished = documents.flatMap(({ items }) => items).filter(({ status }) => isFinished(status));
  return new Map(finished.map(({ line, target }) => [line, target]));
}

/** The issues whose item is still in its document's text, although it is not read as an item. */
export async function absencesIn(context: ProjectContext, matching: Matching): Promise<Map<IssueSide, Absence>> {
  const absences = new Map<IssueSide, Absence>();
  for (const { document, text, issues, linesOf } of missingByDocument(context, matching)) {
    const isLeftOut = (line: number) => document.leftOut?.some(({ from, to }) => from <= line && line <= to);
    const mayRecur = issues.some((side) => side.target && linesOf(side).some(isLeftOut));
    const finishedFor = mayRecur ? await finishedTargets(context, document.path, text) : null;
    for (const side of issues) {
      const isEarlierRound = (line: number) => (finishedFor?.get(line) ?? side.target ?? '') < (side.target ?? '');
      const lines = linesOf(side).filter((line) => !isEarlierRound(line));
      const line = lines.find(isLeftOut) ?? lines[0];
      if (line !== undefined) absences.set(side, { kind: isLeftOut(line) ? 'left-out' : 'unread', line });
    }
  }
  return absences;
}
