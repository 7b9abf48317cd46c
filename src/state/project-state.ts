import { z } from 'zod';
import { people } from '../config/schema.js';
import { type Issue, markerOf } from '../model/issue.js';
import { isFinished } from '../model/item.js';
import type { Ledger } from '../model/ledger.js';
import { handleOfIssue, identityOf, type KnownIssue } from '../reconcile/matching/sides.js';
import { identitySchema } from '../trackers/marker-format.js';
import { addressOf, locationOf, type TrackerOptions, trackerOptions } from '../trackers/registry.js';
import { type KnownDashboard, knownDashboardSchema } from './dashboard-state.js';
import { Records } from './records.js';

export const handleSchema = z.object({ id: z.string(), ref: z.string(), url: z.string() });
const linkSchema = z.object({
  issue: handleSchema,
  identity: identitySchema,
  adopted: z.boolean(),
  target: z.string().optional(),
  finished: z.literal(true).optional(),
  isSurplus: z.literal(true).optional(),
  askedAbout: z.string().optional(),
});

/** Written before the request is sent. While `issue` is null, nobody knows whether it was made. */
const createSchema = z.object({
  run: z.string(),
  startedAt: z.number(),
  issue: handleSchema.nullable(),
  identity: identitySchema.optional(),
});
export type Create = z.infer<typeof createSchema>;

/** The run that planned the project last, and what its apply jobs need in order to reach the tracker. */
const tokenSchema = z.object({ run: z.string(), project: z.string(), tracker: trackerOptions, people });
export type FencingToken = z.infer<typeof tokenSchema>;

/** What the ledger knows of one project in one tracker. */
export class ProjectState {
  readonly key: string;
  /** By issue id. */
  readonly links: Records<KnownIssue>;
  /** By item key. */
  readonly creates: Records<Create>;
  /** The ids of others' issues that hold back a create. Reading these spares a listing of all. */
  readonly blockers: Records<true>;
  /** By this project's key: all issues were searched, and none was its own. */
  readonly searches: Records<true>;
  readonly #tokens: Records<FencingToken>;
  readonly #dashboards: Records<KnownDashboard>;

  constructor(ledger: Ledger, key: string) {
    this.key = key;
    this.links = new Records<KnownIssue>(ledger, `links/${key}`, linkSchema);
    this.creates = new Records(ledger, `creates/${key}`, createSchema);
    this.blockers = new Records(ledger, `blockers/${key}`, z.literal(true));
    this.searches = new Records(ledger, 'searches', z.literal(true));
    this.#tokens = new Records(ledger, 'tenures', tokenSchema);
    this.#dashboards = new Records(ledger, 'dashboards', knownDashboardSchema);
  }

  static of(ledger: Ledger, ref: { id: string; repository: string | null }, tracker: TrackerOptions): ProjectState {
    // An organisation's repository takes its issues along when it is renamed.
    const isOwn = locationOf(tracker) === ref.repository;
    return new ProjectState(ledger, isOwn ? ref.id : `${ref.id}@${addressOf(tracker)}`);
  }

  /** Records issues as a write left them. What the plan asked about one stays on its link. */
  async refreshLinks(issues: readonly Issue[]): Promise<void> {
    const links = issues.flatMap((issue) => linkOf(issue) ?? []);
    const before = await this.links.some(links.map(({ issue }) => issue.id));
    await this.links.write(links.map((link) => [link.issue.id, { ...before.get(link.issue.id), ...link }]));
  }

  /**
   * A plan takes over and then reads `creates`; an apply job writes to `creates` and then checks the token.
   * So even if a lease has lapsed, either the plan sees the job's create or the job sees that it is too late.
   */
  takeOver(token: FencingToken): Promise<void> {
    return this.#tokens.write([[this.key, token]]);
  }

  token(): Promise<FencingToken | undefined> {
    return this.#tokens.get(this.key);
  }

  dashboard(): Promise<KnownDashboard | undefined> {
    return this.#dashboards.get(this.key);
  }

  /** For reading along with the other known issues. */
  async dashboardIds(): Promise<string[]> {
    const id = (await this.dashboard())?.issue;
    return id ? [id] : [];
  }

  rememberDashboard(known: KnownDashboard | null): Promise<void> {
    return this.#dashboards.write([[this.key, known]]);
  }

  async erase(): Promise<void> {
    await this.rememberDashboard(null);
    await this.searches.forget([this.key]);
    await Promise.all([this.#tokens.forget([this.key]), this.links.drop(), this.creates.drop(), this.blockers.drop()]);
  }
}

/** The issue as its marker describes it. */
export function linkOf(issue: Issue): KnownIssue | null {
  const marker = markerOf(issue);
  if (!marker) return null;
  const { adopted, target, baselines } = marker;
  const finished = isFinished(baselines.state?.document) || undefined;
  return { issue: handleOfIssue(issue), identity: identityOf(marker), adopted, target: target ?? undefined, finished };
}
