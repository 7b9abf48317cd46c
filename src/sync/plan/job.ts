import { withSeverities } from '../../findings/severities.js';
import { emptyResult, type ProjectResult } from '../../model/run.js';
import type { Source } from '../../model/source.js';
import { inspectDocuments } from '../inspect.js';
import { type ProjectContext, requireDocuments } from './context.js';
import { type Reconciliation, reconcile } from './reconciliation.js';
import { proposeEdits } from './write-back.js';

export interface Planned {
  result: ProjectResult;
  /** Null for a project with no tracker. */
  reconciliation: Reconciliation | null;
}

export async function planProject(context: ProjectContext, source: Source): Promise<Planned> {
  const { project, config, documents, snapshot, today } = context;
  const options = project.entry.findings;
  if (!project.tracker) requireDocuments(context);
  const reconciliation = project.tracker && (await reconcile(context, project.tracker));
  const plan = reconciliation?.plan;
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
  const proposal = isWhole ? await proposeEdits(context, plan.edits) : null;
  const met = withSeverities([...(plan?.findings ?? []), ...(proposal?.findings ?? [])], options);
  const result: ProjectResult = {
    ...emptyResult(project.ref.name),
    items: plan?.items ?? documents.flatMap(({ items }) => items),
    changes: plan?.steps.map(({ change }) => change) ?? [],
    findings: [...met, ...inspected],
    tracked,
    unsure: options.unsure,
    departed: plan?.departed,
    webUrl: snapshot.webUrl,
    pullRequestUrl: proposal?.url ?? null,
  };
  return { result, reconciliation };
}
