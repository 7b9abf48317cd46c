import { editDocument } from '../../documents/edit.js';
import type { ItemEdit } from '../../model/document.js';
import { ServiceError } from '../../model/errors.js';
import { type Finding, runFinding } from '../../model/finding.js';
import { groupBy } from '../../model/group.js';
import { type Item, nameOf } from '../../model/item.js';
import type { Proposal } from '../../model/source.js';
import type { Captures } from '../../reconcile/capture.js';
import type { Plan } from '../../reconcile/plan.js';
import type { StoredAnswer } from '../../state/dashboard-state.js';
import { answersInRepository } from '../dashboard/answers-home.js';
import { openWriteBack } from '../project.js';
import { notAdded, ownAdditions, writeAdditions } from './additions.js';
import { withBlanksFilled } from './blanks.js';
import { arePrivate } from './brakes.js';
import type { ProjectContext } from './context.js';

export interface WriteBackEdits extends Proposal {
  /** The edits that could not be written safely. */
  findings: Finding[];
}

type PlannedEdits = Pick<Plan, 'edits' | 'captures'>;

/** It holds the document's own words and the new values, and so can stand in a public pull request. */
function summaryOf(item: Item, { set, remove }: ItemEdit): string {
  const values = Object.entries(set).map(
    ([field, value]) => `${field} ${typeof value === 'string' ? value.replace('_', ' ') : value.join(', ')}`,
  );
  return `${item.path}: ${nameOf(item)}: ${remove ? 'removed, since its issue is closed' : values.join('; ')}`;
}

/** The documents with the tracker's changes written into them. Only files that change are returned. */
export function writeEdits(context: ProjectContext, { edits: drift, captures }: PlannedEdits): WriteBackEdits {
  const { snapshot, documents, optionsFor } = context;
  const edits = withBlanksFilled(context, drift, captures.unstated);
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
  const additions = ownAdditions(context, captures.additions);
  const { files, summary, findings } = writeAdditions(context, { ...captures, additions }, home.files);
  return { files, summary: [...home.summary, ...summary], findings: [...home.findings, ...findings] };
}

/** The words of an issue that is not public stay out of a pull request that is. */
async function withoutPrivateIssues(context: ProjectContext, captures: Captures) {
  const hidden = ownAdditions(context, captures.additions).filter(({ isPublic }) => !isPublic);
  if (hidden.length === 0 || (await arePrivate(context))) return { captures, withheld: [] };
  const reason = 'the issue is private, and the pull request would be public. Run "debtsync pull" in a checkout';
  return {
    captures: { ...captures, additions: captures.additions.filter(({ isPublic }) => isPublic) },
    withheld: hidden.map((addition) => notAdded(addition, reason)),
  };
}

/** Keeps the project's pull request in step. Its failure is a finding: the issues are still synced. */
export async function proposeEdits(
  context: ProjectContext,
  plan: PlannedEdits,
  answers: readonly StoredAnswer[],
): Promise<{ url: string | null; findings: Finding[] }> {
  const { project, snapshot, run, dryRun } = context;
  // A run for one item knows nothing of the other drift that the pull request holds.
  const isWhole = run.overrides.item === undefined;
  const writeBack = project.entry.writeBack && isWhole ? await openWriteBack(project, context) : null;
  if (!writeBack || !snapshot.revision) return { url: null, findings: [] };
  const { captures, withheld } = await withoutPrivateIssues(context, plan.captures);
  const parts = [writeEdits(context, { ...plan, captures }), answersInRepository(context, answers)];
  const proposal = { files: parts.flatMap(({ files }) => files), summary: parts.flatMap(({ summary }) => summary) };
  const findings = [...parts.flatMap((part) => part.findings), ...withheld];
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
