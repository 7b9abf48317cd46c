import { dayIn } from '../model/day.js';
import type { ItemEdit } from '../model/document.js';
import { type Finding, runFinding } from '../model/finding.js';
import { type Issue, markerOf } from '../model/issue.js';
import { type IssueLink, type Item, isFinished } from '../model/item.js';
import type { Tracked } from '../model/run.js';
import { blockersIn, linking } from './dependencies.js';
import { isSelected, type PlanInput } from './input.js';
import { intentOf, valuesOf } from './intent.js';
import { decidePair, dueDateOf, type PlanContext } from './matched-items.js';
import type { Duplicate } from './matching/duplicates.js';
import type { Matching } from './matching/match.js';
import type { ItemSide } from './matching/sides.js';
import { draftOf } from './merge.js';
import { isLost, sortArrivals } from './new-items.js';
import { decideDepartures, departedLinks, findLosses, type Loss } from './removed-items.js';
import { stalenessOf } from './staleness.js';
import { type Decision, fieldsOf, quoted, type Step, stepOf } from './step.js';

/** What a run would do if no brake held it. */
export interface Plan {
  /** In the order in which to apply them. */
  steps: Step[];
  findings: Finding[];
  /** What would bring the documents in line with the tracker. */
  edits: ItemEdit[];
  /** Every item, with the issue that it was matched to. */
  items: Item[];
  tracked: Record<string, Tracked>;
  departed: Record<string, IssueLink>;
  losses: Loss[];
  staleness: string | null;
}

/** A long import must not hold back a close, and a link needs the issues at both its ends. */
const ORDER: Step['action']['kind'][] = ['close-twin', 'amend', 'create', 'link'];

function decideCreate(side: ItemSide, at: PlanContext): Decision {
  const intent = intentOf(at.stamp, side, valuesOf(side.item, null, at));
  const create = stepOf('create', side.identity, fieldsOf(draftOf(intent, at.places).writes), {
    kind: 'create',
    intent,
  });
  const blockers = at.blockersOf?.(side.item) ?? [];
  return { steps: blockers.length > 0 ? [create, linking({ key: side.item.key }, intent, blockers)] : [create] };
}

/** A twin that a person made, by copying an issue with its marker, or that they reopened, is theirs to close. */
function decideTwin({ twin, survivor }: Duplicate): Decision {
  const marker = markerOf(survivor);
  if (!marker || twin.closure !== null || twin.standing !== 'live') return {};
  if (twin.createdByUs && !isFinished(markerOf(twin)?.baselines.state?.tracker)) {
    return {
      steps: [stepOf('close-twin', marker, ['status'], { kind: 'close-twin', twin: twin.id, survivor: survivor.id })],
    };
  }
  const message = `${twin.ref} carries the marker of ${survivor.ref}, ${quoted(marker)}, and is not kept in step.`;
  return { findings: [runFinding('duplicate-issue', marker, `${message} Close it, or delete the marker.`, twin.ref)] };
}

function trackedOf(item: Item, issue: Issue, { places, timezone }: PlanInput): Tracked {
  const marker = markerOf(issue);
  const slipsTonight = Boolean(item.target && marker?.target && item.target > marker.target);
  return {
    target: dueDateOf(issue, places),
    slips: (marker?.slips ?? 0) + Number(slipsTonight),
    createdOn: dayIn(timezone, Date.parse(issue.createdAt)),
    closedOn: issue.closure && dayIn(timezone, Date.parse(issue.closure.at)),
  };
}

function outlook({ pairs }: Matching, input: PlanInput): Pick<Plan, 'items' | 'tracked'> {
  const issues = new Map([...pairs].map(([{ item }, { issue }]) => [item, issue]));
  const tracked: Plan['tracked'] = {};
  const items = input.documents.flatMap((document) =>
    document.items.map((item) => {
      const issue = issues.get(item);
      if (!issue) return item;
      tracked[item.key] = trackedOf(item, issue, input);
      const { ref, url } = (issue.closure?.by === 'duplicate' && issue.closure.survivor) || issue;
      return { ...item, issue: { ref, url } };
    }),
  );
  return { items, tracked };
}

export function plan(matching: Matching, input: PlanInput): Plan {
  const { project, revision, places, overrides } = input;
  const staleness = stalenessOf(input);
  const { toCreate, findings } = sortArrivals(matching, input);
  const refs = new Map(input.issues.map(({ id, ref }) => [id, ref]));
  // A run that is let through from a feature branch must not make that branch the one to sync from.
  const recorded = staleness === null ? revision : null;
  const at: PlanContext = {
    ...input,
    stamp: { project, committedAt: recorded?.committedAt ?? null, branch: recorded?.branch ?? null },
    blockersOf: places.some(({ field }) => field === 'dependsOn')
      ? blockersIn(
          matching,
          toCreate.map(({ item }) => item),
        )
      : null,
    refOf: (id) => refs.get(id) ?? 'another issue',
  };
  const losses = findLosses(matching, at);
  const decisions = [
    ...[...matching.pairs].map(([item, side]) =>
      side.issue && !isLost(item, side) ? decidePair(item, side.issue, side.adopted, at) : {},
    ),
    ...toCreate.map((side) => decideCreate(side, at)),
    ...decideDepartures(matching, losses, at),
    ...matching.twins.map(decideTwin),
  ];

  const { items, tracked } = outlook(matching, input);
  const position = new Map(items.map(({ key }, index) => [key, index]));
  const selected = new Set(items.filter((item) => isSelected(item, overrides.item)).map(({ key }) => key));
  const isMeant = (key: string) => selected.has(key) || isSelected({ key, id: null, path: '' }, overrides.item);
  const rank = ({ action, change }: Step) =>
    ORDER.indexOf(action.kind) * (items.length + 1) + (position.get(change.item) ?? items.length);
  const steps = decisions.flatMap((decision) => decision.steps ?? []).filter(({ change }) => isMeant(change.item));
  return {
    steps: steps.sort((a, b) => rank(a) - rank(b)),
    findings: [...decisions.flatMap((decision) => decision.findings ?? []), ...findings],
    edits: decisions.flatMap((decision) => decision.edits ?? []).filter(({ item }) => isMeant(item)),
    items,
    tracked,
    departed: departedLinks(matching),
    losses,
    staleness,
  };
}
