import { type Claim, type Issue, membersOf, type Value } from '../../model/issue.js';
import type { Marker } from '../../model/marker.js';
import { readRepository } from '../../services/gitea/repository.js';
import { dashboardStateIn, type IssueBody, markersIn, parseBody, signatureIn } from '../forge/body.js';
import { claimOf, hasLostDashboardState, saysDashboard } from '../forge/claim.js';
import { carries, isNamed } from '../forge/label-set.js';
import { closureOf } from './closure.js';
import type { GiteaContext } from './context.js';
import { BLOCKED_BY, fieldsOf, type GiteaField } from './fields.js';
import { type GiteaIssue, idOf } from './records.js';

/** An issue, with the raw data that a write needs. */
export interface GiteaIssueView {
  issue: Issue;
  record: GiteaIssue;
  body: IssueBody;
}

/** Reads issues whole, or throws. */
export class GiteaReader {
  readonly fields: ReadonlyMap<string, GiteaField>;
  readonly hasDependencies: boolean;
  readonly #context: GiteaContext;

  constructor(context: GiteaContext) {
    this.fields = new Map(fieldsOf(context).map((field) => [field.id, field]));
    this.hasDependencies = context.repository.internal_tracker?.enable_issue_dependencies === true;
    this.#context = context;
  }

  /**
   * Gitea's filter by label cannot be relied on. It is ignored if the repository has no label of exactly that name, and
   * if it has two, an issue must have both.
   */
  async listOurs(): Promise<Issue[]> {
    const { issues, labelSet, repository } = this.#context;
    const { ours } = labelSet;
    const filtered = await issues.list({ labels: ours.name });
    const isSound = filtered.some(({ labels }) => labels.filter((label) => isNamed(label, ours)).length < 2);
    const records = (isSound ? filtered : await issues.list({})).filter((record) => carries(record, ours));
    const hasOthers = records.filter(({ state }) => state === 'open').length !== repository.open_issues_count;
    const offers = hasOthers ? (await this.#offers()).filter((record) => !carries(record, ours)) : [];
    return this.#listed([...records, ...offers]);
  }

  async listAll(createdSince: string | undefined): Promise<Issue[]> {
    if (!createdSince) return this.#listed(await this.#context.issues.list({}));
    // Gitea's times have whole seconds, and it filters only by the last update.
    const since = new Date(Math.floor(Date.parse(createdSince) / 1000) * 1000).toISOString();
    const updated = await this.#context.issues.list({ since });
    return this.#listed(updated.filter(({ created_at: createdAt }) => createdAt >= since));
  }

  async byNumbers(numbers: readonly number[]): Promise<GiteaIssueView[]> {
    const { client, repository, issues } = this.#context;
    const wanted = new Set(numbers);
    const views: GiteaIssueView[] = [];
    for (const number of wanted) {
      const record = await issues.get(number);
      if (record) views.push(await this.view(record, await this.#blockersOf(record)));
    }
    // Gitea says the same of a deleted issue as of a repository that the token has just lost. The second throws.
    if (views.length < wanted.size) await readRepository(client, repository.full_name);
    return views;
  }

  /** Without `blockers`, the issue has no value for its dependencies. */
  async view(record: GiteaIssue, blockers?: Value): Promise<GiteaIssueView> {
    const { access, labelSet, repository } = this.#context;
    const listed = carries(record, labelSet.ours);
    const { claim, body } = await this.#claimOf(record, listed);
    const values = { ...this.valuesOf(record, body), ...(blockers !== undefined && { [BLOCKED_BY.id]: blockers }) };
    const issue: Issue = {
      id: idOf(record),
      ref: `#${record.number}`,
      url: record.html_url,
      createdAt: record.created_at,
      createdByUs: record.user.id === access.viewer.id,
      claim,
      lifecycle: 'live',
      closure: await closureOf(record, claim.kind === 'marked' ? claim.marker : null, this.#context),
      listed,
      values,
      automated: [],
    };
    if (labelSet.addToDebt && carries(record, labelSet.addToDebt)) {
      issue.offer = { text: record.body, isPublic: repository.isPublic };
    }
    return { issue, record, body };
  }

  valuesOf(record: GiteaIssue, body = parseBody(record.body)): Record<string, Value> {
    const values: Record<string, Value> = {};
    for (const field of this.fields.values()) {
      const value = field.read(record, body);
      if (value !== undefined) values[field.id] = value;
    }
    return values;
  }

  /** What proves that we put these markers on this issue. One that we opened needs no proof. */
  signatureFor(record: GiteaIssue, markers: readonly string[]): string | null {
    const { client, access } = this.#context;
    return record.user.id === access.viewer.id ? null : client.sign([idOf(record), ...markers].join(' '));
  }

  /**
   * The API does not say who edited a body. Only its author and those with write access can, so a marker counts if the
   * author has write access too, or if we signed it.
   */
  async #claimOf(record: GiteaIssue, isLabelled: boolean): Promise<{ claim: Claim; body: IssueBody }> {
    const { access } = this.#context;
    const authored = { ...record, viewerDidAuthor: record.user.id === access.viewer.id };
    const isTrusted = saysDashboard(record) && (await access.mayWrite(record.user));
    if (saysDashboard(record) ? isTrusted || isLabelled : hasLostDashboardState(authored, isLabelled)) {
      const { body: text } = record;
      const state = isTrusted ? dashboardStateIn(text) : null;
      return { claim: { kind: 'dashboard', text, state, isEdited: true }, body: parseBody(text) };
    }
    const markers = markersIn(record.body);
    const isSigned = () => signatureIn(record.body) === this.signatureFor(record, markers);
    return claimOf(authored, markers.length > 0 && (isSigned() || (await access.mayWrite(record.user))), isLabelled);
  }

  async #blockersOf({ number }: GiteaIssue): Promise<string[] | undefined> {
    return this.hasDependencies ? (await this.#context.issues.blockers(number)).map(({ id }) => id) : undefined;
  }

  /**
   * Each issue's dependencies cost a request, so a listing reads them only for an open issue that we have linked. Any
   * other is taken to be as we left it, and is read afresh before it is written to.
   */
  async #listed(records: readonly GiteaIssue[]): Promise<Issue[]> {
    const linksIn = (marker: Marker) => membersOf(marker.baselines[BLOCKED_BY.id]?.tracker);
    const listed: Issue[] = [];
    for (const record of records) {
      const { issue } = await this.view(record);
      const ours = issue.claim.kind === 'marked' ? linksIn(issue.claim.marker) : [];
      const blockers = ours.length > 0 && record.state === 'open' ? await this.#blockersOf(record) : ours;
      const values = this.hasDependencies && blockers ? { ...issue.values, [BLOCKED_BY.id]: blockers } : issue.values;
      listed.push({ ...issue, values });
    }
    return listed;
  }

  async #offers(): Promise<GiteaIssue[]> {
    const { issues, labelSet } = this.#context;
    const { addToDebt } = labelSet;
    if (!addToDebt) return [];
    const { members, total } = await issues.firstPageOfOpen(addToDebt.name);
    const offers = members.filter((record) => carries(record, addToDebt));
    // With no such label the filter is ignored, and the further pages would be every open issue.
    const hasMore = offers.length === members.length && members.length > 0 && members.length < total;
    return hasMore ? issues.list({ labels: addToDebt.name, state: 'open' }) : offers.toReversed();
  }
}
