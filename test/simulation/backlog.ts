import { isList, render } from './shapes.js';
import { SUBJECTS, TEXT, TITLE } from './subjects.js';

export const FOLDERS = ['web', 'api'];

export const pick = (list, choice) => list[choice % list.length];

/** Items that debtsync is meant to see: in a document, and not left out by a comment. */
export const isListed = (item) => item.isPresent && !item.isIgnored;

/** A team's two documents, as the items that they state. An item is the same object for as long as it is the same work. */
export class Backlog {
  items = [];
  /** The line on which each item starts, as of the last `changes()`. */
  lines = new Map();
  #committed = {};
  #renames = 0;

  /** `ids` is `none`, `perFile` (both files have a TD-1) or `unique`. */
  constructor({ shapes, hasDoneSection, ids }) {
    this.ids = ids;
    this.files = FOLDERS.map((folder, at) => ({
      folder,
      path: `${folder}/DEBT.md`,
      shape: shapes[at],
      hasDoneSection,
      isBlank: false,
      lastId: ids === 'unique' ? at * 50 : 0,
    }));
  }

  /** Adds an item on a subject that no other has had. */
  add(which, how, overrides = {}) {
    const unused = [...SUBJECTS.keys()].filter((subject) => !this.items.some((item) => item.subject === subject));
    if (unused.length === 0) return null;
    const file = overrides.file ?? pick(this.files, how);
    const item = {
      subject: pick(unused, which),
      file,
      id: 'id' in overrides ? overrides.id : this.newId(file),
      title: TITLE.first,
      text: how % 3 === 0 ? null : TEXT.first,
      hasNote: false,
      subtasks: 0,
      status: 'open',
      statusStyle: pick(['word', 'sentence', 'word', 'twoParts', 'sentence'], how),
      priority: which % 2 ? 'P2' : null,
      target: null,
      owner: null,
      blocker: null,
      link: null,
      isPresent: true,
      isIgnored: false,
      isIndented: false,
      isCut: false,
      ...overrides,
    };
    this.items.push(item);
    return item;
  }

  newId(file) {
    return this.ids === 'none' ? null : `TD-${++file.lastId}`;
  }

  rename(file) {
    file.path = `${file.folder}/debt-${++this.#renames}.md`;
  }

  itemsIn(file) {
    return this.items.filter((item) => item.isPresent && item.file === file);
  }

  /** The item that this one says it depends on. An ID that two items have would not say which. */
  blockerOf({ blocker }) {
    const isNamed = blocker?.id && isListed(blocker);
    return isNamed && this.items.every((other) => other === blocker || other.id !== blocker.id) ? blocker : null;
  }

  /** Whether a reader could fairly take the item for something else: a note, a section, or a piece of code. */
  isDisguised(item) {
    const { file } = item;
    const neighbours = this.itemsIn(file);
    if (item.isCut || (isList(file) && neighbours.some(({ isIndented }) => isIndented))) return true;
    const hasSubtasks = neighbours.some(({ subtasks }) => subtasks > 0);
    if (file.shape === 'headings') return hasSubtasks;
    if (file.shape !== 'bullets') return false;
    return (
      hasSubtasks ||
      neighbours.some(({ status }) => status === 'dropped' || (status === 'done' && !file.hasDoneSection))
    );
  }

  /** Returns a function that takes back every edit made since. */
  checkpoint() {
    const { ids } = this;
    const items = [...this.items];
    const copies = [...items, ...this.files].map((each) => [each, { ...each }]);
    return () => {
      Object.assign(this, { items, ids });
      for (const [each, copy] of copies) Object.assign(each, copy);
    };
  }

  /** The files that differ from the last call's, with a null for each that is gone. */
  changes() {
    const fieldsOf = (item) =>
      item.isCut
        ? {}
        : {
            Priority: item.priority,
            Target: item.target,
            Owner: item.owner && `@${item.owner}`,
            'Depends on': this.blockerOf(item)?.id,
            Issue: item.link,
          };
    const rendered = this.files.map((file) => ({ ...file, ...render(file, this.itemsIn(file), fieldsOf) }));
    this.lines = new Map(rendered.flatMap(({ starts }) => [...starts]));
    const [before, after] = [this.#committed, Object.fromEntries(rendered.map(({ path, text }) => [path, text]))];
    this.#committed = after;
    const paths = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
    return Object.fromEntries(paths.map((path) => [path, after[path] ?? null]));
  }
}
