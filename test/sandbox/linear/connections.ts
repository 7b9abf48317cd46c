import { demand } from './refusals.js';

export const DEFAULT_PAGE = 50;

const lower = (text) => text?.toLowerCase();

const COMPARISONS = {
  eq: (wanted) => (value) => value === wanted,
  neq: (wanted) => (value) => value !== wanted,
  in: (wanted) => Set.prototype.has.bind(new Set(wanted)),
  nin: (wanted) => (value) => !wanted.includes(value),
  gt: (wanted) => (value) => value !== null && value > wanted,
  gte: (wanted) => (value) => value !== null && value >= wanted,
  lt: (wanted) => (value) => value !== null && value < wanted,
  lte: (wanted) => (value) => value !== null && value <= wanted,
  null: (wanted) => (value) => (value === null) === wanted,
  eqIgnoreCase: (wanted) => (value) => lower(value) === lower(wanted),
  startsWith: (wanted) => (value) => value?.startsWith(wanted),
  notStartsWith: (wanted) => (value) => !value?.startsWith(wanted),
  endsWith: (wanted) => (value) => value?.endsWith(wanted),
  contains: (wanted) => (value) => value?.includes(wanted),
  containsIgnoreCase: (wanted) => (value) => lower(value)?.includes(lower(wanted)),
};

function compileClause(name, operand, viewer) {
  if (name in COMPARISONS) return COMPARISONS[name](operand);
  if (name === 'and' || name === 'or') {
    const tests = operand.map((filter) => compile(filter, viewer, name === 'or' ? 'some' : 'every'));
    return (value) => tests[name === 'and' ? 'every' : 'some']((test) => test(value));
  }
  const test = compile(operand, viewer);
  if (name === 'some' || name === 'every') return (list) => list[name](test);
  if (name === 'length') return (list) => test(list.length);
  if (name === 'isMe') return (user) => test(user === viewer);
  const testField = (record) => record !== null && test(record[name] ?? null);
  return (value) => (Array.isArray(value) ? value.some(testField) : testField(value));
}

/** The keys of a filter are joined with AND, except in a branch of an `or`, where Linear joins them with OR too. */
function compile(filter, viewer, join = 'every') {
  const clauses = Object.entries(filter ?? {}).filter(([, operand]) => operand !== null);
  const tests = clauses.map(([name, operand]) => compileClause(name, operand, viewer));
  return (value) => tests.length === 0 || tests[join]((test) => test(value));
}

/** One page, newest first. A cursor is a position, so a whole listing looks at each record once. */
export function pageOf(records, { first, after, filter, includeArchived, orderBy }, viewer) {
  const size = first ?? DEFAULT_PAGE;
  demand(size >= 1 && size <= 250, 'first must be from 1 to 250');
  demand(!after || /^at-\d+$/.test(after), 'after is not a cursor');
  const ordered =
    orderBy === 'updatedAt' ? records.toSorted((a, b) => a.updatedAt.localeCompare(b.updatedAt)) : records;
  const matches = compile(ordered.length > 0 ? filter : null, viewer);
  const edges = [];
  const start = Math.min(after ? Number(after.slice(3)) : Infinity, ordered.length);
  for (let at = start - 1; at >= 0 && edges.length <= size; at--) {
    const node = ordered[at];
    if (!node.purged && (includeArchived || !node.archivedAt) && matches(node))
      edges.push({ node, cursor: `at-${at}` });
  }
  const hasNextPage = edges.splice(size).length > 0;
  const cursors = { startCursor: edges[0]?.cursor, endCursor: edges.at(-1)?.cursor };
  return {
    edges,
    nodes: edges.map(({ node }) => node),
    pageInfo: { hasNextPage, hasPreviousPage: !!after, ...cursors },
  };
}
