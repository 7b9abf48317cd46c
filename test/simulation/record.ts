import { FIELDS, satisfies } from './fields.js';

/** What the history has done to one item and its issue, which is all that the invariants judge debtsync by. */
export class ItemRecord {
  /** Every issue that was made for it, and the one that stands for it now. */
  issueIds = [];
  issueId = null;
  /** The item as its issue may remember it: one version, or more after a run that was cut short. */
  versions = [];
  /** The projects that may have synced it last. */
  projects = [];
  /** Whether the last whole run saw it finished. */
  wasFinished = false;
  /** Whether the last whole run left it without its issue, and asked. */
  isHeld = false;
  /** Whether the question was if the item is new or an issue's of this project, which its `Issue` field answers. */
  isCloseCall = false;

  /** By field: a person's value that must stay, or null where either side's value may rightly win. */
  contested = new Map();
  /** By field: the values that debtsync may have as its baseline. An edit back to one of them cannot be seen. */
  #baselines = new Map();

  /** Its issue has lost its marker or label, or is gone. */
  isDamaged = false;
  isDeleted = false;
  /** Its issue's marker was written with a token whose owner has left. */
  isUntrusted = false;
  /** It names an issue whose marker was lost or untrusted, so the title and text are the tracker's. */
  isAdopted = false;
  /** An outsider has copied its issue. */
  isCopied = false;
  /** The ledger is sure to know its issue. */
  isRemembered = false;
  /** The documented costs for which it may have a second issue. docs/simulation.md lists them. */
  excuses = new Set();

  /** Both its issue and the ledger have lost what tied them to the item. */
  get isForgotten() {
    return [...this.excuses].some((excuse) => excuse !== 'listingLag');
  }

  takeIssue(issue, replacesOld) {
    this.issueIds.push(issue.id);
    if (this.issueId !== null && !replacesOld) return;
    this.issueId = issue.id;
    this.contested.clear();
    this.noteWrites(issue);
  }

  /** Whatever the issue holds, other than by a person's edit, may have become a baseline. */
  noteWrites(issue) {
    for (const [field, { held }] of Object.entries(FIELDS)) {
      if (!this.contested.get(field)) this.#baselines.set(field, [...(this.#baselines.get(field) ?? []), held(issue)]);
    }
  }

  noteEdit(field, value) {
    const isBaseline = this.#baselines.get(field)?.some((each) => satisfies(field, each, value));
    this.contested.set(field, isBaseline ? null : value);
  }

  /** Whether the tracker may have held nothing in this field when the two sides last agreed. */
  mayHaveBeenEmpty(field) {
    return this.#baselines.get(field)?.includes(null);
  }

  /** Any difference may now be reported as a conflict. People's edits must still stay. */
  doubtBaselines() {
    for (const field of Object.keys(FIELDS)) if (!this.contested.has(field)) this.contested.set(field, null);
  }

  /** Both sides agree, and a whole run has seen it. From here on, the field has to follow the document again. */
  settle(field, value) {
    this.contested.delete(field);
    this.#baselines.set(field, [value]);
  }
}
