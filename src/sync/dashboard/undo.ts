import { TOKENS } from '../../reconcile/tokens.js';
import type { Reconciliation } from '../plan/reconcile.js';
import { changesToUndo, planUndo, type UndoPlan } from '../undo.js';
import type { DashboardPlan } from './plan.js';

interface TickedUndo extends UndoPlan {
  /** The run that is taken back. */
  undoes: string;
  /** This run has not tried yet. Once it has, it plans again, so that the dashboard shows what the undo has left. */
  isFirstTry: boolean;
}

/** Null unless the box for the last run is ticked, and there is or was something to put back. */
async function tickedUndo({ at, reading }: DashboardPlan): Promise<TickedUndo | null> {
  const undoes = reading.stored.lastRun?.id;
  if (undoes === undefined || !reading.approvals.tokens.has(TOKENS.undo(undoes))) return null;
  const changes = await changesToUndo(at, undoes, at.project);
  const plan = await planUndo(undoes, changes, at.project, at.tracker);
  const isFirstTry = (await changesToUndo(at, at.run.id, at.project)).length === 0;
  reading.approvals.grants(() => TOKENS.undo(undoes));
  if (changes.length === 0)
    reading.notes.push('The last run could not be undone, because it is no longer in the history.');
  else if (plan.steps.length === 0 && isFirstTry) reading.notes.push('The last run had nothing left to put back.');
  return plan.steps.length === 0 && isFirstTry ? null : { ...plan, undoes, isFirstTry };
}

/**
 * With that box ticked, the project's run is an undo and nothing else, so that the history can tell the two apart.
 * Its other changes, and the other ticks, wait for the next run.
 */
export async function withTickedUndo(reconciliation: Reconciliation): Promise<Reconciliation> {
  const { plan, dashboard } = reconciliation;
  const undo = dashboard && plan.staleness === null && (await tickedUndo(dashboard));
  if (!undo) return reconciliation;
  const { undoes, isFirstTry } = undo;
  const isDone = undo.steps.length === 0;
  const postponed = [...dashboard.reading.approvals.used].flatMap(([token, item]) => (item === null ? [] : token));
  if (!isDone) postponed.push(TOKENS.undo(undoes));
  const held = plan.steps.filter(({ change }) => change.outcome === 'held');
  return {
    ...reconciliation,
    plan: { ...plan, steps: [...undo.steps, ...held], findings: [...plan.findings, ...undo.findings] },
    dashboard: { ...dashboard, postponed, isUndo: true },
    undoes,
    plansAgain: isFirstTry,
  };
}
