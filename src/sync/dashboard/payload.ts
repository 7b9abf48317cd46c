import { z } from 'zod';
import { boxesIn, type DashboardDraft, type DashboardIssue, type Offer } from '../../model/dashboard.js';
import type { ProjectResult } from '../../model/run.js';
import { MOST_COVERED } from '../../reconcile/offers.js';
import { TOKENS } from '../../reconcile/tokens.js';
import { type RenderedDashboard, renderDashboard, renderWithheld } from '../../reports/dashboard/render.js';
import { tallyChanges } from '../../reports/wording.js';
import { type DashboardState, decodeState, encodeState } from '../../state/dashboard-state.js';
import type { Run } from '../handlers.js';
import { dashboardTitle } from './find.js';

/** For the text and the state together. GitHub's 65,536 is the least that a tracker holds, and defusing needs room. */
const MOST_CHARACTERS = 55_000;

const box = z.object({
  label: z.string(),
  issue: z.object({ ref: z.string(), url: z.string().nullable() }).optional(),
  token: z.string(),
  covers: z.array(z.string()).optional(),
});
const offer: z.ZodType<Offer> = z.object({
  rule: z.string(),
  finding: z.string().optional(),
  text: z.string().optional(),
  url: z.string().nullish(),
  boxes: z.array(box),
  names: z.array(z.string()).optional(),
});

/** What the plan knows of the dashboard. The job adds what has become of the plan's changes. */
export const dashboardPayload = z.object({
  version: z.literal(1),
  /** The key of the project's state. */
  memory: z.string(),
  /** Null when the plan found none. `shows` is its `DashboardPage.shows`, unless it needs a write whatever it shows. */
  issue: z.object({ id: z.string(), shows: z.string().nullable(), isClosed: z.boolean() }).nullable(),
  duplicates: z.array(z.string()),
  /** The boxes that were ticked when the plan read it, whether or not they counted. */
  ticks: z.array(z.string()),
  /** Encoded, with no lists, and with only those approvals that wait whatever this run does. */
  state: z.string(),
  /** Each approval that the plan used, with its item's key. */
  used: z.array(z.tuple([z.string(), z.string()])),
  offers: z.array(offer),
  notes: z.array(z.string()),
  /** The keys of the items that are snoozed today. */
  snoozed: z.array(z.string()),
  isUndo: z.boolean(),
  /** The documents are private, and the tracker is public. */
  isWithheld: z.boolean(),
  lagMs: z.number(),
});
export type DashboardPayload = z.infer<typeof dashboardPayload>;

export interface DashboardPage extends RenderedDashboard {
  draft: DashboardDraft;
  /** Two dashboards for which this is the same say the same. */
  shows: string;
}

/** Marking what has become overdue is nothing that anyone would take back. */
function lastRunOf({ changes }: ProjectResult, { id, startedAt }: Run): DashboardState['lastRun'] {
  const made = changes.filter(
    ({ outcome, fields }) => outcome === 'applied' && fields.some((each) => each !== 'overdue'),
  );
  return made.length > 0 ? { id, startedAt, summary: tallyChanges(made) } : null;
}

function undoOffers({ lastRun }: DashboardState): Offer[] {
  if (!lastRun) return [];
  const time = new Date(lastRun.startedAt).toISOString().slice(0, 16).replace('T', ' ');
  const boxes = [{ label: 'Undo this run. What people have changed since is kept', token: TOKENS.undo(lastRun.id) }];
  return [{ rule: 'undo', text: `${time} UTC: ${lastRun.summary}.`, boxes }];
}

function stateAfter(payload: DashboardPayload, result: ProjectResult, run: Run): DashboardState {
  const before = decodeState(payload.state);
  if (!before) throw new Error("The dashboard's job holds a state that cannot be read.");
  if (payload.isWithheld) return { ...before, home: null, approved: [], answers: [], lastRun: null };
  const undone = new Set(result.changes.flatMap(({ outcome, item }) => (outcome === 'applied' ? [] : item)));
  const waiting = payload.used.flatMap(([token, item]) => (undone.has(item) ? token : []));
  const boxes = payload.offers.flatMap((each) => each.boxes);
  return {
    ...before,
    lists: Object.fromEntries(boxes.flatMap(({ token, covers }) => (covers ? [[token, covers]] : []))),
    approved: [...new Set([...before.approved, ...waiting])].slice(0, MOST_COVERED),
    lastRun: payload.isUndo ? null : (lastRunOf(result, run) ?? before.lastRun),
  };
}

const showing = (version: string, state: string | null, text: string): string =>
  [version, state, ...boxesIn(text).map(({ token, isTicked }) => token + (isTicked ? '!' : ''))].join(' ');

/** What the issue shows, by the version that ends our text, its state and its boxes. */
export const shownBy = ({ claim: { text, state } }: DashboardIssue): string =>
  showing([...text.matchAll(/`([\w-]{12})`/g)].at(-1)?.[1] ?? '', state, text);

/** The dashboard as it should be, given how the run has gone. */
export function pageOf(payload: DashboardPayload, result: ProjectResult, run: Run): DashboardPage {
  const after = stateAfter(payload, result, run);
  const state = encodeState(after);
  const offers = [...payload.offers, ...(result.error === null ? undoOffers(after) : [])];
  const snoozed = new Set<string | null>(payload.snoozed);
  const shown = { ...result, findings: result.findings.filter(({ item }) => !snoozed.has(item)) };
  const rendered = payload.isWithheld
    ? renderWithheld()
    : renderDashboard(shown, offers, { notes: payload.notes, limit: MOST_CHARACTERS - state.length });
  const { text, version } = rendered;
  const draft = { title: dashboardTitle(result.name), text, state, isClosed: false };
  return { ...rendered, draft, shows: showing(version, state, text) };
}

/** One that a stale bot has closed is opened again only when something needs a person. */
export const needsWrite = ({ issue }: Pick<DashboardPayload, 'issue'>, page: DashboardPage): boolean =>
  !issue || issue.shows !== page.shows || (issue.isClosed && page.needsPerson);
