import { isDeepStrictEqual } from 'node:util';
import { type DashboardIssue, isDashboard } from '../../model/dashboard.js';
import type { Document } from '../../model/document.js';
import type { Issue } from '../../model/issue.js';
import { isFinished } from '../../model/item.js';
import type { Narrowing, Tracker } from '../../model/tracker.js';
import { referenceOf } from '../../reconcile/matching/by-issue-field.js';

/** What a plan has read of the tracker so far. A later read of an issue replaces the earlier one. */
export class FetchedIssues {
  hasListedAll = false;
  readonly #tracker: Tracker;
  readonly #byId = new Map<string, Issue>();
  readonly #idByReference = new Map<string, string>();

  constructor(tracker: Tracker) {
    this.#tracker = tracker;
  }

  get all(): Issue[] {
    return [...this.#byId.values()].filter((issue) => !isDashboard(issue));
  }

  /** Of any project. They are kept apart, so that no item is matched to one or held back by one. */
  get dashboards(): DashboardIssue[] {
    return [...this.#byId.values()].filter(isDashboard);
  }

  /** The issues that items name in their issue field, by what they write there. */
  get named(): Map<string, Issue> {
    return new Map(
      [...this.#idByReference].flatMap(([reference, id]) => {
        const issue = this.#byId.get(id);
        return issue && !isDashboard(issue) ? [[reference, issue] as const] : [];
      }),
    );
  }

  /** The issues marked as ours, and those that the ledger knows. With `fetchNamed`, that is all that a quiet night needs. */
  async fetchKnown(remembered: readonly string[], listed?: readonly Issue[]): Promise<void> {
    this.#add(listed ?? (await this.#tracker.listOurs()));
    const unlisted = remembered.filter((id) => !this.#byId.has(id));
    if (unlisted.length > 0) this.#add(await this.#tracker.read(unlisted));
  }

  /** The issues that items name. */
  async fetchNamed(documents: readonly Document[]): Promise<void> {
    const items = documents.flatMap((document) => document.items).filter(({ issue }) => issue !== null);
    const references = new Set(items.map(referenceOf));
    for (const { id, ref, url } of this.#byId.values()) {
      for (const reference of [ref, url]) if (references.has(reference)) this.#idByReference.set(reference, id);
    }
    const open = items.filter(({ status }) => !isFinished(status)).flatMap((item) => referenceOf(item) ?? []);
    const unknown = [...new Set(open)].filter((reference) => !this.#idByReference.has(reference));
    for (const [reference, issue] of unknown.length > 0 ? await this.#tracker.resolve(unknown) : []) {
      this.#idByReference.set(reference, issue.id);
      this.#add([issue]);
    }
  }

  async fetchAll(narrowing: Narrowing): Promise<void> {
    this.#add(await this.#tracker.listAll(narrowing));
    this.hasListedAll = true;
  }

  #add(issues: readonly Issue[]): void {
    // An earlier match still holds the copy that it used, so keeping both would double the memory of a large project.
    for (const issue of issues)
      if (!isDeepStrictEqual(this.#byId.get(issue.id), issue)) this.#byId.set(issue.id, issue);
  }
}
