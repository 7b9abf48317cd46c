/** Pieces of debt with nothing in common, for documents that tests put together. */
export const DEBTS = {
  cache: {
    title: 'Replace the cart cache',
    body: 'Carts live in process memory, so every deploy empties them and shoppers start over.',
  },
  retry: {
    title: 'Retry failed payment webhooks',
    body: 'The provider calls once. When our endpoint is down, the order stays unpaid forever.',
  },
  index: {
    title: 'Index orders by customer',
    body: 'The history page scans the whole table, which takes eleven seconds for large accounts.',
  },
  mailer: {
    title: 'Remove the legacy mailer',
    body: 'Two templates still go through sendmail on a host that nobody patches any more.',
  },
  flaky: {
    title: 'Stabilise the 14 checkout tests',
    body: 'They share one fixture database and fail whenever another branch runs beside them.',
  },
};
export const ALL = Object.values(DEBTS);

export function checkbox({ title, body, id, done, fields = {} }) {
  const lines = [body, ...Object.entries(fields).map(([name, value]) => `- ${name}: ${String(value)}`)].filter(Boolean);
  return [`- [${done ? 'x' : ' '}] **${id ? `[${id}] ` : ''}${title}**`, ...lines.map((line) => `  ${line}`)].join(
    '\n',
  );
}

export const checklist = (items, heading = 'Backlog') =>
  `# Technical debt\n\n## ${heading}\n\n${items.map(checkbox).join('\n')}\n`;

export const table = (items) =>
  [
    '# Technical debt\n',
    '| # | Debt | Notes | Status |',
    '| --- | --- | --- | --- |',
    ...items.map(({ title, body, done }, at) => `| ${at + 1} | ${title} | ${body} | ${done ? 'Done' : 'Open'} |`),
    '',
  ].join('\n');

const WORDS = [
  'audit batch bundle cache cart client config cron cursor deploy draft export feed filter gateway hook image import',
  'index invoice ledger locale lock logger mailer metric mirror order parser payment plugin proxy queue quota refund',
  'report router schema search session shard socket stream tenant theme thread token upload vendor wallet widget worker',
].flatMap((line) => line.split(' '));

/** `count` items that all differ, the same on every call. */
export function manyDebts(count) {
  let seed = 7;
  const word = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return WORDS[seed % WORDS.length];
  };
  const words = (length) => Array.from({ length }, word).join(' ');
  return Array.from({ length: count }, (_, at) => ({
    title: `Untangle the ${words(3)} of module ${at + 1}`,
    body: `The ${words(2)}${word()} leaks into the ${words(2)}${word()}, so ${word()}${word()} breaks ${word()}${word()}.`,
  }));
}
