import { afterWrites } from '../../src/model/marker.js';
import { match } from '../../src/reconcile/matching/match.js';
import { draftOf } from '../../src/reconcile/merge.js';
import { decideNewItems } from '../../src/reconcile/new-items.js';
import { plan } from '../../src/reconcile/plan.js';
import { aDocument, anItem } from '../support/items.js';

const trackerField = (id, field = id, shape = (value) => value) => ({ id, field, name: id, shape });
const asState = (status) => (status === 'done' || status === 'dropped' ? status : 'open');
const TRACKER_FIELDS = [
  trackerField('title'),
  trackerField('body'),
  trackerField('state', 'status', asState),
  trackerField('target'),
  trackerField('overdue'),
];

/** An item is a title, or what `anItem` takes. */
function documentsOf(stated) {
  const keys = new Map();
  const items = stated.map((each, at) => {
    const item = anItem({ line: at + 1, ...(typeof each === 'string' ? { title: each } : each) });
    const count = keys.set(item.key, (keys.get(item.key) ?? 0) + 1).get(item.key);
    return count > 1 ? { ...item, key: `${item.key}~${count}` } : item;
  });
  const paths = new Set(['DEBT.md', ...items.map(({ path }) => path)]);
  return [...paths].map((path) =>
    aDocument(
      items.filter((item) => item.path === path),
      { path },
    ),
  );
}

/** The matching and the plan for these items and issues, with no tracker and no other project. */
export function planFor(items, issues, { absent = () => null, ...options } = {}) {
  const documents = documentsOf(items);
  const input = {
    project: 'shop',
    home: null,
    today: '2026-12-25',
    timezone: 'UTC',
    people: {},
    trackerFields: TRACKER_FIELDS,
    revision: null,
    webUrl: null,
    onRemoved: () => 'flag',
    minPriority: null,
    unsure: 'create',
    howToPull: 'pull',
    overrides: {},
    documents,
    issues,
    ours: issues,
    ...options,
  };
  const matching = match({ ...input, named: new Map(), remembered: [] });
  const claims = { takenOver: new Map(), blocked: new Map(), shared: new Map() };
  const absences = new Map(matching.leftIssues.flatMap((side) => (absent(side) ? [[side, absent(side)]] : [])));
  const newItems = decideNewItems(matching, claims, input);
  return { matching, ...plan({ matching, claims, newItems, absences }, input) };
}

/** The issues that a first sync of these items makes, numbered from 1. */
export function issuesOf(items) {
  return planFor(items, []).steps.map(({ action }, at) => {
    const { marker, writes } = draftOf(action.intent, TRACKER_FIELDS);
    const values = {
      target: null,
      overdue: null,
      ...Object.fromEntries(writes.map(({ trackerField, value }) => [trackerField, value])),
    };
    return {
      id: `${at + 1}`,
      ref: `#${at + 1}`,
      url: '',
      createdAt: '2026-01-01T00:00:00Z',
      createdByUs: true,
      claim: { kind: 'marked', marker: afterWrites(marker, writes) },
      lifecycle: 'live',
      closure: null,
      listed: true,
      values,
      automated: [],
    };
  });
}

export const closedByHand = (issue) => ({
  ...issue,
  closure: { by: 'person', at: '2026-12-20T10:00:00Z' },
  values: { ...issue.values, state: 'done' },
});

/** The issue once its item was ticked and synced. */
export function finished(issue) {
  const { marker } = issue.claim;
  const baselines = { ...marker.baselines, state: { document: 'done', tracker: 'done' } };
  return { ...closedByHand(issue), claim: { kind: 'marked', marker: { ...marker, baselines } } };
}
