import type { Change } from '../../src/model/change.js';
import type { IssueLink } from '../../src/model/item.js';
import { emptyResult, type ProjectResult } from '../../src/model/run.js';
import type { Applied, Batch } from '../../src/sync/handlers.js';

export function failedResult(name: string, error: string): ProjectResult {
  return { ...emptyResult(name), error };
}

const identityOf = ({ type, item }: Change): string => `${type} ${item}`;

/** A project's plan, and what has become of its changes. */
export class AppliedPlan {
  #plan: ProjectResult;
  readonly #changes: Change[];
  readonly #earlier: Change[];
  readonly #issues = new Map<string, IssueLink>();

  /** What a `previous` plan of the same run had already done is not in this one, and still belongs in the result. */
  constructor(plan: ProjectResult, previous: AppliedPlan | null) {
    this.#plan = plan;
    this.#changes = [...plan.changes];
    const done = previous?.result().changes.filter(({ outcome }) => outcome === 'applied') ?? [];
    const again = new Set(done.length > 0 ? plan.changes.map(identityOf) : []);
    this.#earlier = done.filter((change) => !again.has(identityOf(change)));
  }

  record(applied: readonly Applied[]): void {
    for (const { change: index, outcome, reason, issue } of applied) {
      const change = this.#changes[index];
      if (!change) continue;
      this.#changes[index] = { ...change, outcome, reason };
      // The plan has every other link. A removed item's close may bear the key of the item that took its place.
      if (issue && change.type === 'create') this.#issues.set(change.item, issue);
    }
  }

  /** The batch as it is queued. The dashboard shows what has become of the batches before it. */
  prepare(batch: Batch): Batch {
    return batch.dashboard ? { ...batch, dashboard: { ...batch.dashboard, result: this.result() } } : batch;
  }

  /** A dashboard that could not be written is a finding: the issues are still synced. */
  recordDashboard({ dashboard }: Batch, applied: Pick<Applied, 'reason' | 'issue'> | undefined): void {
    if (!dashboard || !applied) return;
    const { reason, issue } = applied;
    const failures = dashboard.onFailure.map((each) => ({ ...each, message: `${each.message} ${reason}` }));
    if (reason !== null) this.#plan = { ...this.#plan, findings: [...this.#plan.findings, ...failures] };
    if (issue) this.#plan = { ...this.#plan, dashboardUrl: issue.url };
  }

  /** Fails whatever the batch has not settled. */
  abandon(batch: Batch, reason: string): void {
    this.recordDashboard(batch, { reason, issue: null });
    const open = batch.changes.filter((index) => this.#changes[index]?.outcome === 'planned');
    this.record(open.map((change) => ({ change, outcome: 'failed', reason, issue: null })));
  }

  result(): ProjectResult {
    const items = this.#plan.items.map((item) => {
      const issue = this.#issues.get(item.key);
      return issue ? { ...item, issue } : item;
    });
    return { ...this.#plan, items, changes: [...this.#earlier, ...this.#changes] };
  }
}
