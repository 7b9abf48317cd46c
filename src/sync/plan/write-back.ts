import { editDocument } from '../../documents/edit.js';
import type { ItemEdit } from '../../model/document.js';
import { ServiceError } from '../../model/errors.js';
import { type Finding, runFinding } from '../../model/finding.js';
import { groupBy } from '../../model/group.js';
import { type Item, nameOf } from '../../model/item.js';
import type { Proposal } from '../../model/source.js';
import { openWriteBack } from '../project.js';
import type { ProjectContext } from './context.js';

export interface WriteBackEdits extends Proposal {
  /** The edits that could not be written safely. */
  findings: Finding[];
}

/** It holds the document's own words and the new values, and so can stand in a public pull request. */
function summaryOf(item: Item, { set, remove }: ItemEdit): string {
  const values = Object.entries(set).map(
    ([field, value]) => `${field} ${typeof value === 'string' ? value.replace('_', ' ') : value.join(', ')}`,
  );
  return `${item.path}: ${nameOf(item)}: ${remove ? 'removed, since its issue is closed' : values.join('; ')}`;
}

/** The documents with the tracker's changes written into them. Only files that change are returned. */
export function writeEdits(
  { snapshot, documents, optionsFor }: ProjectContext,
  edits: readonly ItemEdit[],
): WriteBackEdits {
  const items = new Map(documents.flatMap((document) => document.items).map((item) => [item.key, item]));
  const byPath = groupBy(edits, ({ item }) => items.get(item)?.path);
  const home: WriteBackEdits = { files: [], summary: [], findings: [] };
  for (const file of snapshot.files) {
    const wanted = byPath.get(file.path);
    if (!wanted) continue;
    const { bytes, applied, refused } = editDocument(file, wanted, optionsFor(file.path));
    if (applied.length > 0) home.files.push({ path: file.path, bytes });
    for (const edit of applied) {
      const item = items.get(edit.item);
      if (item) home.summary.push(summaryOf(item, edit));
    }
    for (const { item: key, reason } of refused) {
      const item = items.get(key);
      const message = `"${item ? nameOf(item) : key}" has to be edited by hand: ${reason.replace(/\.$/, '')}.`;
      home.findings.push(runFinding('write-back', item ?? {}, message));
    }
  }
  return home;
}

/** Keeps the project's pull request in step. Its failure is a finding: the issues are still synced. */
export async function proposeEdits(
  context: ProjectContext,
  edits: readonly ItemEdit[],
): Promise<{ url: string | null; findings: Finding[] }> {
  const { project, snapshot, run, dryRun } = context;
  // A run for one item knows nothing of the other drift that the pull request holds.
  const isWhole = run.overrides.item === undefined;
  const writeBack = project.entry.writeBack && isWhole ? await openWriteBack(project, context) : null;
  if (!writeBack || !snapshot.revision) return { url: null, findings: [] };
  const { findings, ...proposal } = writeEdits(context, edits);
  if (dryRun) return { url: null, findings };
  try {
    const pullRequest = await writeBack.propose(proposal, snapshot.revision);
    const isOpen = pullRequest.state === 'open' || pullRequest.state === 'taken-over';
    return { url: isOpen ? pullRequest.url : null, findings };
  } catch (error) {
    if (!(error instanceof ServiceError) || error.kind === 'throttled') throw error;
    const failure = runFinding('write-back', {}, `The write-back pull request was not updated. ${error.message}`);
    return { url: null, findings: [...findings, failure] };
  }
}
