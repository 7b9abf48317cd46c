import { withSeverities } from '../../findings/severities.js';
import { emptyResult, type ProjectResult, unreadPaths } from '../../model/run.js';
import { withTickedUndo } from '../dashboard/undo.js';
import { inspectDocuments } from '../inspect.js';
import { ownConfigFindings } from '../open-project.js';
import { type ProjectContext, requireDocuments } from './context.js';
import { type Reconciliation, reconcile } from './reconcile.js';
import { proposeEdits } from './write-back.js';

export interface Planned {
  result: ProjectResult;
  /** Null for a project with no tracker. */
  reconciliation: Reconciliation | null;
}

export async function planProject(asRead: ProjectContext): Promise<Planned> {
  const { project, config, snapshot, source, today } = asRead;
  const options = project.entry.findings;
  if (!project.tracker) requireDocuments(asRead);
  const reconciliation = project.tracker && (await withTickedUndo(await reconcile(asRead, project.tracker)));
  const context = reconciliation?.context ?? asRead;
  const plan = reconciliation?.plan;
  const { documents } = context;
  const items = plan?.items ?? documents.flatMap((document) => document.items);
  // An item that has moved on, or is another project's, is reported there.
  const own = new Set<string | null>([null, ...items.map(({ key }) => key)]);
  const tracked = plan?.tracked ?? {};
  const inspected = await inspectDocuments({
    documents,
    snapshot,
    source,
    options,
    people: config.people,
    today,
    tracked,
  });
  // While a document is unreadable its drift is unknown, not gone.
  const isWhole = plan?.staleness === null && documents.every(({ readable }) => readable);
  const proposal = isWhole ? await proposeEdits(context, plan, reconciliation?.dashboard?.answers ?? []) : null;
  const met = withSeverities(
    [...ownConfigFindings(project), ...(plan?.findings ?? []), ...(proposal?.findings ?? [])],
    options,
  );
  const result: ProjectResult = {
    ...emptyResult(project.ref.name),
    items,
    changes: plan?.steps.map(({ change }) => change) ?? [],
    findings: [...met, ...inspected.filter(({ item }) => own.has(item))],
    tracked,
    unsure: options.unsure,
    unread: unreadPaths(documents, snapshot),
    departed: plan?.departed,
    webUrl: snapshot.webUrl,
    pullRequestUrl: proposal?.url ?? null,
  };
  return { result, reconciliation };
}
