import { type Finding, runFinding } from '../model/finding.js';
import { countOf, figure } from '../model/words.js';
import type { Overrides } from './input.js';
import type { Loss } from './losses.js';
import type { Plan } from './plan.js';
import type { FormerName } from './renamed.js';
import type { Step } from './step.js';

/** Holds every change that `holds` selects, and lets the rest go on. */
export interface Brake {
  /** Stays the same from night to night. */
  name: string;
  path?: string;
  holds(step: Step): boolean;
  /** It lets approved changes through. */
  yieldsToApproval?: boolean;
  /** The reason, given how many changes it would hold and how many are approved; or null to let them through. */
  objects(count: number, approved: number): string | null;
}

const isCreate = ({ change }: Step) => change.type === 'create';
/** A retraction was asked for by name, and needs no second permission. */
const isClose = ({ change, action }: Step) => change.type === 'close' && action.kind !== 'undo';

/** What each limit counts. The overdue and snooze labels follow the calendar, and many may be due on one day. */
const LIMITED = {
  create: isCreate,
  close: isClose,
  reopen: ({ change }: Step) => change.type === 'reopen',
  update: ({ change }: Step) =>
    change.type === 'update' && change.fields.some((field) => field !== 'overdue' && field !== 'snooze'),
};

const lift = (flag: string) => `run "debtsync sync ${flag}"`;
const held = (count: number, noun: string) => `${countOf(count, noun)} ${count === 1 ? 'is' : 'are'} held`;

export function staleBrake({ staleness, findings }: Plan, { allowStale }: Overrides): Brake {
  const seemsToRemove = findings.some(({ rule }) => rule === 'removed');
  return {
    name: 'stale',
    holds: () => true,
    objects: (count) =>
      staleness !== null && !allowStale && (count > 0 || seemsToRemove)
        ? `${held(count, 'change')}: ${staleness}. Update the checkout, or ${lift('--allow-stale')}.`
        : null,
  };
}

/** `tracker` names the public tracker that private documents would go to, if that is the case. */
export function publicBrake(tracker: string | null): Brake {
  const remedy = `Set allowPublic: true, or ${lift('--allow-public')}.`;
  return {
    name: 'public',
    holds: () => true,
    objects: (count) =>
      tracker !== null && count > 0
        ? `${held(count, 'change')}: the documents are private, and ${tracker} or its board is public. ${remedy}`
        : null,
  };
}

export function renamedBrake(former: FormerName | null, { allowSameTitle }: Overrides): Brake {
  return {
    name: 'renamed',
    holds: isCreate,
    objects(count) {
      if (!former || allowSameTitle || count === 0) return null;
      const sign = `a project named "${former.project}" already has issues for ${figure(former.count)} of them`;
      const remedy = `If that was this project, ${lift(`--renamed-from ${former.project}`)}; if not, pass --allow-same-title.`;
      return `${held(count, 'create')}: ${sign}. ${remedy}`;
    },
  };
}

export function lossBrake({ path, how, lost, had }: Loss, { allowLostDocuments }: Overrides): Brake {
  const remedy = `Restore it, or ${lift('--allow-lost-documents')}.`;
  return {
    name: `lost ${path}`,
    path,
    holds: (step) => isClose(step) && step.path === path,
    yieldsToApproval: how !== 'unreadable',
    objects(count) {
      if (how === 'unreadable')
        return `${path} is not synced until it can be read in full. Its issues stay as they are.`;
      if (allowLostDocuments) return null;
      const what = how === 'gone' ? 'is gone or empty' : `has lost ${lost} of its ${had} open items, more than half`;
      if (count > 0) return `${held(count, 'close')}: ${path} ${what}. ${remedy}`;
      if (how === 'shrunk') return null;
      const choice = `Restore it, or close them; ${lift('--allow-lost-documents')} to list them.`;
      return `${path} ${what}, and still has ${countOf(lost, 'open issue')}. ${choice}`;
    },
  };
}

export function limitBrake(kind: keyof typeof LIMITED, limit: number | null | undefined): Brake {
  return {
    name: `${kind}s`,
    holds: LIMITED[kind],
    yieldsToApproval: true,
    objects: (count, approved) =>
      count > 0 && count + approved > (limit ?? Infinity)
        ? `${held(count, kind)}: the limit is ${limit} a run. Check "debtsync plan", then ${lift(`--allow-${kind}s ${count}`)}.`
        : null,
  };
}

/** `claimed` is what the run's other projects have taken of its limit. */
export function runLimitBrake(limit: number, claimed: number): Brake {
  return {
    name: 'run creates',
    holds: isCreate,
    yieldsToApproval: true,
    objects(count) {
      if (count === 0 || claimed + count <= limit) return null;
      const state = `all projects together may make ${limit} a run, and others have taken ${claimed}`;
      return `${held(count, 'create')}: ${state}. Wait for a later run, or ${lift(`--allow-creates ${claimed + count}`)}.`;
    },
  };
}

/** A link waits with the create at either of its ends. */
function needsAnyOf(keys: ReadonlySet<string>, { action }: Step): boolean {
  return action.kind === 'link' && [action.issue, ...action.blockers].some((end) => 'key' in end && keys.has(end.key));
}

/** Each brake sees only the changes that those before it let through. */
export function applyBrakes<Braked extends Pick<Plan, 'steps' | 'findings'>>(
  plan: Braked,
  brakes: readonly Brake[],
): Braked {
  let { steps } = plan;
  const findings: Finding[] = [];
  for (const brake of brakes) {
    const all = steps.filter((step) => step.change.outcome === 'planned' && brake.holds(step));
    const selected = new Set(all.filter(({ isApproved }) => !(isApproved && brake.yieldsToApproval)));
    const reason =
      all.length > 0 && selected.size === 0 ? null : brake.objects(selected.size, all.length - selected.size);
    if (reason === null) continue;
    findings.push(runFinding('brake', brake.path ? { path: brake.path, line: 1 } : {}, reason, brake.name));
    const uncreated = new Set([...selected].filter(isCreate).map(({ change }) => change.item));
    steps = steps.map((step) =>
      selected.has(step) || (step.change.outcome === 'planned' && needsAnyOf(uncreated, step))
        ? {
            ...step,
            change: { ...step.change, outcome: 'held', reason },
            ...(brake.yieldsToApproval && { mayBeApproved: true }),
          }
        : step,
    );
  }
  // What an old checkout lacks has not been removed.
  const isStale = findings.some(({ subject }) => subject === 'stale');
  return {
    ...plan,
    steps,
    findings: [...findings, ...plan.findings.filter(({ rule }) => !isStale || rule !== 'removed')],
  };
}
