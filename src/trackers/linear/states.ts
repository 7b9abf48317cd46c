import { ServiceError } from '../../model/errors.js';
import { isFinished, STATUSES, type Status } from '../../model/item.js';
import { listOf } from '../../model/words.js';
import type { LinearTrackerOptions } from './options.js';

export interface WorkflowState {
  id: string;
  name: string;
  type: string;
  position: number;
}

/** The state to which each status is written. */
export type Workflow = Readonly<Record<Status, WorkflowState>>;

interface TeamStates {
  key: string;
  defaultIssueState: { id: string } | null;
  states: { nodes: readonly WorkflowState[] };
}

const STATUS_BY_TYPE: Readonly<Record<string, Status>> = {
  started: 'in_progress',
  completed: 'done',
  canceled: 'dropped',
  duplicate: 'dropped',
};

export const statusOfType = (type: string): Status => STATUS_BY_TYPE[type] ?? 'open';

/** A state that serves several statuses reads as the first of them. */
export const statusOf = (workflow: Workflow, state: Pick<WorkflowState, 'id' | 'type'>): Status =>
  STATUSES.find((status) => workflow[status].id === state.id) ?? statusOfType(state.type);

export function workflowOf(team: TeamStates, names: LinearTrackerOptions['states']): Workflow {
  const states = team.states.nodes.toSorted((a, b) => a.position - b.position);
  const canHold = (status: Status) => (state: WorkflowState) =>
    state.type !== 'duplicate' && isFinished(statusOfType(state.type)) === isFinished(status);
  const named = (status: Status, name: string) =>
    states.filter(canHold(status)).find((state) => state.name.toLowerCase() === name.toLowerCase());
  const ofType = (type: string) => states.find((state) => state.type === type);

  const choose = (status: Status, usual: WorkflowState | undefined): WorkflowState => {
    const name = names[status];
    const state = name === undefined ? usual : named(status, name);
    if (state) return state;
    const sort = isFinished(status) ? 'closed' : 'open';
    const lack = name === undefined ? `no state for ${status} items` : `no ${sort} state named "${name}"`;
    const choices = states.filter(canHold(status)).map((each) => each.name);
    const remedy = choices.length > 0 ? `Set tracker.states.${status} to one of ${listOf(choices, 12)}.` : 'Add one.';
    throw new ServiceError('permanent', `Linear team ${team.key} has ${lack}. ${remedy}`);
  };

  const usual = states.find(({ id, type }) => id === team.defaultIssueState?.id && /backlog|unstarted/.test(type));
  const open = choose('open', usual ?? ofType('backlog') ?? ofType('unstarted'));
  return {
    open,
    in_progress: choose(
      'in_progress',
      states.find(({ type, name }) => type === 'started' && !/^blocked$/i.test(name)) ?? open,
    ),
    blocked: choose('blocked', named('blocked', 'Blocked') ?? open),
    done: choose('done', ofType('completed')),
    dropped: choose('dropped', ofType('canceled')),
  };
}
