import { Backlog } from './backlog.js';
import { isDecidable, versionOf } from './evidence.js';
import { FIELDS, withoutId } from './fields.js';
import { Installation } from './installation.js';
import { demand } from './invariants/demand.js';
import { ItemRecord } from './record.js';
import { isSubtask, titleOf } from './subjects.js';

/** One team with its documents, configuration and tracker, and the truth about which issue is whose. */
export class World {
  /** By id: every issue, as last looked at. */
  issues = new Map();
  /** By issue id: the item that it was made for. */
  owners = new Map();
  /** The ids of issues that people made. */
  foreign = new Set();
  /** What people added to our issues beside the synced fields: `{ id, what, holds(issue) }`. */
  additions = [];
  /** Whether the last run was cut short, perhaps between a write and its marker. */
  isInterrupted = false;
  /** The findings of the last whole run. */
  findings = [];
  #records = new Map();

  /** `log` is told each step in words, for a replay. */
  constructor(tracker, team, settings, log) {
    this.tracker = tracker;
    this.team = team;
    this.person = team.person;
    this.backlog = new Backlog(settings);
    this.installation = new Installation(team, settings);
    this.log = log;
  }

  recordOf(item) {
    if (!this.#records.has(item)) this.#records.set(item, new ItemRecord());
    return this.#records.get(item);
  }

  get records() {
    return this.backlog.items.map((item) => this.recordOf(item));
  }

  issueOf(item) {
    return this.issues.get(this.recordOf(item).issueId);
  }

  /** Whether the item's issue is nobody's until a person reclaims it: its project or its token's owner has gone. */
  isUnclaimed(item) {
    const { isUntrusted, isRemembered, projects } = this.recordOf(item);
    return (isUntrusted && !isRemembered) || projects.some((project) => !this.installation.hasHeirOf(project));
  }

  /** Whether the reader is unsure of the item's line, and no issue that the project can vouch for shows it to be an item. */
  awaitsReview(item, entry) {
    return entry?.sure === false && this.installation.version > 1 && (!this.issueOf(item) || this.isUnclaimed(item));
  }

  /** The fields that this tracker has a place for. */
  get fields() {
    return Object.keys(FIELDS).filter((field) => field !== 'target' || this.tracker.hasDueDates);
  }

  /** Makes an edit to the documents, unless nobody could tell afterwards which item is which. */
  edit(change) {
    const undo = this.backlog.checkpoint();
    const stated = (item) => JSON.stringify([item, this.backlog.blockerOf(item)?.id]);
    const before = this.isInterrupted ? new Map(this.backlog.items.map((item) => [item, stated(item)])) : [];
    change();
    if (!isDecidable(this)) return undo();
    // Our own write, with no marker yet to show it, looks like a person's once the document has moved on.
    for (const [item, was] of before) if (stated(item) !== was) this.recordOf(item).doubtBaselines();
  }

  commit() {
    const files = this.backlog.changes();
    if (Object.keys(files).length === 0) return;
    for (const [path, text] of Object.entries<string | null>(files))
      this.log?.(`--- ${path}\n${text ?? '(deleted)\n'}`);
    this.installation.write(files);
  }

  /** Reads the tracker, and returns the issues as they were before. */
  async look() {
    const before = this.issues;
    this.issues = new Map((await this.team.issues()).map((issue) => [issue.id, issue]));
    return before;
  }

  /** Works out whom a new issue was made for, from what it says. `folder` is that of the configuration that ran. */
  attribute(issue, folder) {
    const title = withoutId(issue.title);
    // Whether a box under an item is work of its own is for the reader to say.
    if (isSubtask(title) || title.startsWith('Debt dashboard')) return;
    const fits = this.backlog.items.filter(
      (item) =>
        item.isPresent &&
        !item.isIgnored &&
        item.status === 'open' &&
        titleOf(item) === title &&
        item.file.path.startsWith(folder) &&
        issue.body.includes(`\`${item.file.path.slice(folder.length)}\``),
    );
    const item = fits.length > 1 ? fits.find((each) => FIELDS.body.stated(each) === FIELDS.body.held(issue)) : fits[0];
    demand(item, 'No junk issue', () => `${issue.ref} "${issue.title}" is no open item's`);
    const record = this.recordOf(item);
    this.owners.set(issue.id, item);
    record.takeIssue(issue, !this.issues.has(record.issueId));
    record.versions.push(versionOf(item));
    record.projects.push(...this.installation.readersOf(item.file));
  }
}
