import { checklist } from '../support/documents.js';

const SUBJECTS = [
  [
    'Replace the cart cache',
    'Keep baskets in Redis',
    'Carts live in process memory, so each deploy empties them and shoppers start over.',
  ],
  [
    'Retry failed payment webhooks',
    'Poll the provider hourly',
    'It calls once; if our endpoint is down, an order stays unpaid forever.',
  ],
  [
    'Index orders by customer',
    'Speed up purchase history',
    'That page scans a whole table, taking eleven seconds for large accounts.',
  ],
  [
    'Remove the legacy mailer',
    'Retire sendmail',
    'Two templates still go through a host which nobody patches any more.',
  ],
  ['Add tests', 'Cover refund rounding', 'Partial refunds lose one cent whenever three items share a discount.'],
  ['Add tests', 'Exercise image uploads', 'Thumbnails of rotated photos come out sideways, unnoticed until launch.'],
  [
    'Upgrade the search cluster to 7',
    'Leave unsupported nodes',
    'Security fixes ended last spring, while auditors keep asking about them.',
  ],
  [
    'Upgrade the search client to 8',
    'Drop deprecated query builders',
    'Every lookup logs warnings, drowning real errors during incidents.',
  ],
];

/** A word that only this item's text has. It tells the invariants whose issue is whose, without asking debtsync. */
export const tagOf = (serial) => `zq${'abcdefgh'[serial]}tag`;

export const hasNamesake = ({ serial }) => SUBJECTS.filter(([title]) => title === SUBJECTS[serial][0]).length > 1;

/** A team's documents, as the items that they state. */
export class Backlog {
  items = [];
  paths = ['DEBT.md', 'web/DEBT.md'];
  hasIds = false;
  #renames = 0;
  #committed = {};

  add(choice) {
    const unused = [...SUBJECTS.keys()].filter((serial) => !this.items.some((item) => item.serial === serial));
    if (unused.length === 0) return;
    const serial = unused[choice % unused.length];
    const item = { serial, file: choice % 3 === 0 ? 1 : 0, wording: 0, hasNote: false, done: false, present: true };
    this.items.push({ ...item, priority: choice % 2 ? 'P2' : null, target: null, owner: null, blocker: null });
  }

  titleOf({ serial, wording }) {
    const [title, other] = SUBJECTS[serial];
    return [title, `${title} at last`, other][wording];
  }

  renameFile(index) {
    this.paths[index] = `docs/debt-${++this.#renames}.md`;
  }

  #checkbox(item) {
    const { serial, hasNote, done, priority, target, owner, blocker } = item;
    const idOf = (each) => (this.hasIds && each?.present ? `DEBT-00${each.serial + 1}` : null);
    const fields = { Priority: priority, Target: target, Owner: owner, 'Depends on': idOf(blocker) };
    return {
      title: this.titleOf(item),
      body: `${SUBJECTS[serial][2]} See ${tagOf(serial)}.${hasNote ? ' Again in May.' : ''}`,
      id: idOf(item),
      done,
      fields: Object.fromEntries(Object.entries(fields).filter(([, value]) => value)),
    };
  }

  #inFile(file) {
    return this.items.filter((item) => item.present && item.file === file);
  }

  /** The item as a run's result lists it. */
  entryIn(result, item) {
    const entries = result.items.filter(({ path }) => path === this.paths[item.file]);
    return entries[this.#inFile(item.file).indexOf(item)];
  }

  /** The files that differ from the last call's, a null for each that is gone. */
  changes() {
    const texts = this.paths.map((path, file) => [
      path,
      checklist(this.#inFile(file).map((item) => this.#checkbox(item))),
    ]);
    const [before, after] = [this.#committed, Object.fromEntries(texts)];
    this.#committed = after;
    const paths = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
    return Object.fromEntries(paths.map((path) => [path, after[path] ?? null]));
  }
}
