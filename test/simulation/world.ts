import { aTeam } from '../support/team.js';
import { Backlog, tagOf } from './backlog.js';

export const LAG_MS = 20_000;

/** One team, and the little that has to be remembered in order to judge what debtsync did to it. */
export class World {
  backlog = new Backlog();
  /** By issue id: the item that it was made for. */
  makers = new Map();
  /** By issue id: what people made, as they left it. */
  foreign = new Map();
  /** What people did to our issues, and must still be so: `{ item, issue, field, holds(issue) }`. */
  edits = [];
  /** Items that may rightly end in drift or a conflict. */
  contested = new Set();
  /** Items that may rightly have had a second issue, for a reason that the docs give. */
  excused = new Set();
  /** Items whose issue has lost its marker or label or is gone, and those of the last kind. */
  damaged = new Set();
  deleted = new Set();
  /** The ids of issues that the ledger is sure to know. */
  remembered = new Set();
  /** Items whose state the documents have changed since the last whole run. */
  toggled = new Set();
  /** Whether the last run was cut short, perhaps between a write and its marker. */
  isInterrupted = false;

  constructor({ kind, onRemoved, hasLag, hasWorkflows }) {
    const github = { lagMs: hasLag ? LAG_MS : 0, isPrivate: false };
    this.kind = kind;
    this.team = aTeam(kind, { project: { onRemoved }, sandbox: { github } });
    this.person = this.team.person;
    if (hasWorkflows)
      Object.assign(this.team.sandbox.github.board().automation, { itemAdded: true, itemReopened: true });
  }

  commit() {
    const files = this.backlog.changes();
    if (Object.keys(files).length > 0) this.team.write(files);
  }

  /** Our issues as they are now, each with the item that it was made for. */
  ours() {
    const issues = this.team.issues().filter(({ id }) => !this.foreign.has(id));
    for (const { id, body } of issues) {
      if (!this.makers.has(id))
        this.makers.set(
          id,
          this.backlog.items.find(({ serial }) => body.includes(tagOf(serial))),
        );
    }
    return issues.map((issue) => ({ ...issue, item: this.makers.get(issue.id) }));
  }

  issueOf(item) {
    return this.ours().find((issue) => issue.item === item);
  }

  /** A later edit of a field takes the place of an earlier one. */
  expect(issue, field, holds) {
    this.release(issue.item, field);
    this.edits.push({ item: issue.item, issue: issue.id, field, holds });
  }

  release(item, field) {
    const before = this.edits.length;
    this.edits = this.edits.filter((edit) => edit.item !== item || edit.field !== field);
    return this.edits.length < before;
  }

  addForeign(id) {
    this.foreign.set(
      id,
      this.team.issues().find((issue) => issue.id === id),
    );
  }
}
