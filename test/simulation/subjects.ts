/**
 * What items are about. Each subject has four titles and three texts, in the order of `TITLE` and `TEXT`. Subjects of
 * one `family` have like titles; all others have nothing in common.
 */

export const TITLE = { first: 0, reworded: 1, shortened: 2, unrelated: 3 };
export const TEXT = { first: 0, revised: 1, unrelated: 2 };

const UNIT_TESTS = ['Add unit tests', 'Add more unit tests', 'Unit tests'];

export const SUBJECTS = [
  {
    titles: ['Replace the cart cache', 'Replace the cart cache at last', 'Cart cache', 'Keep baskets in Redis'],
    texts: [
      'Carts live in process memory, so each deploy empties them and shoppers start over',
      'Carts live in process memory, so each restart empties them and shoppers start again',
      'Marketing measured abandoned purchases doubling on release days',
    ],
    subtasks: ['pick a library', 'size its instance'],
  },
  {
    titles: [
      'Retry failed payment webhooks from the provider, with a growing delay',
      'Retry all failed card payment webhooks from the provider',
      'Retry failed payment webhooks',
      'Poll for settlements hourly',
    ],
    texts: [
      'It calls once, and if our endpoint is down an order stays unpaid forever',
      'It calls once, and if our endpoint is slow an order stays unpaid for days',
      'Support reconciles bank statements by hand most Mondays',
    ],
    subtasks: ['store raw events', 'alert on silence'],
  },
  {
    titles: ['Index orders by customer', 'Index old orders by customer', 'Index orders', 'Speed up purchase history'],
    texts: [
      'That page scans a whole table, taking eleven seconds for large accounts',
      'That page scans a whole table, taking twenty seconds for wholesale accounts',
      'Database load peaks whenever resellers export their invoices',
    ],
    subtasks: ['write a migration', 'compare query plans'],
  },
  {
    titles: ['Remove the legacy mailer', 'Remove the legacy mailer code', 'Legacy mailer', 'Retire sendmail'],
    texts: [
      'Two templates still go through a host which nobody patches any more',
      'Three templates still go through a relay which nobody patches any more',
      'Password resets land among spam because signatures are absent',
    ],
    subtasks: ['port both layouts', 'switch off its server'],
  },
  {
    family: 'tests',
    titles: [...UNIT_TESTS, 'Cover refund rounding'],
    texts: [
      'Partial refunds lose one cent whenever three products share a discount',
      'Partial refunds lose one cent whenever several products share a voucher',
      'Finance found totals differing between receipts and ledgers',
    ],
    subtasks: ['collect sample receipts', 'try other currencies'],
  },
  {
    family: 'tests',
    titles: [...UNIT_TESTS, 'Exercise image uploads'],
    texts: [
      'Thumbnails of rotated photos come out sideways, unnoticed until launch',
      'Thumbnails of rotated portraits come out sideways, unnoticed until Friday',
      'Sellers complain about blurry pictures after cropping',
    ],
    subtasks: ['gather phone snapshots', 'mock object storage'],
  },
  {
    family: 'tests',
    titles: [...UNIT_TESTS, 'Check postcode parsing'],
    texts: [
      'Irish addresses get rejected at checkout although couriers deliver there',
      'Irish addresses get refused at checkout although couriers ship there',
      'Validation relies on an ancient regular expression copied from somewhere',
    ],
    subtasks: ['list national formats', 'fuzz whitespace'],
  },
  {
    family: 'search',
    titles: [
      'Upgrade the search cluster to 7',
      'Upgrade the main search cluster to 7',
      'Upgrade search cluster',
      'Leave unsupported nodes',
    ],
    texts: [
      'Security fixes ended last spring, while auditors keep asking about them',
      'Security fixes ended last winter, while insurers keep asking about them',
      'Hosting charges extra rent for obsolete machines',
    ],
    subtasks: ['rehearse on staging', 'snapshot every shard'],
  },
  {
    family: 'search',
    titles: [
      'Upgrade the search client to 8',
      'Upgrade the Java search client to 8',
      'Upgrade search client',
      'Drop deprecated builders',
    ],
    texts: [
      'Every lookup logs warnings, drowning real errors during incidents',
      'Every lookup logs warnings, hiding real errors during outages',
      'Connection pooling arrived two major versions ago',
    ],
    subtasks: ['bump its dependency', 'adapt our wrappers'],
  },
];

/** What someone adds to an item in its document, and what someone writes into its issue. */
export const NOTE = 'Seen again in May';
export const TRACKER_NOTE = 'Wrongly blamed';

const SENTENCES = [...SUBJECTS.flatMap(({ texts }) => texts), NOTE, TRACKER_NOTE];

/** The known sentences in a text, however it was wrapped. Two texts say the same if these are equal. */
export function sentencesIn(text) {
  const unwrapped = text.replace(/\s+/g, ' ');
  return SENTENCES.filter((sentence) => unwrapped.includes(sentence));
}

export const titleOf = ({ subject, title }) => SUBJECTS[subject].titles[title];

export const sentencesOf = ({ subject, text, hasNote }) =>
  text === null ? [] : [SUBJECTS[subject].texts[text], ...(hasNote ? [NOTE] : [])];

export const subtasksOf = ({ subject, subtasks }) => SUBJECTS[subject].subtasks.slice(0, subtasks);

export const isSubtask = (title) => SUBJECTS.some(({ subtasks }) => subtasks.includes(title.toLowerCase()));
