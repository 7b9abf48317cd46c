import { refuse } from './refusal.js';

const encode = (key) => Buffer.from(`cursor:${key}`).toString('base64');

function decode(cursor) {
  const key = /^cursor:(\d+)$/.exec(Buffer.from(cursor, 'base64').toString())?.[1];
  return key ? Number(key) : refuse('INVALID_CURSOR_ARGUMENTS', `\`${cursor}\` does not appear to be a valid cursor.`);
}

/** The first index whose key is at least `key`. */
function lowerBound(length, keyAt, key) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (keyAt(middle) < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * One page of a connection. A resolver returns an array, whose cursors are positions, or a listing: `rows` in rising
 * `seq`, with optional `keep`, `descending`, `toNode` and `toEdge`. A listing's page costs only the rows that it passes.
 */
export function paginate(found, { first, last, after, before }) {
  const { rows, keep, descending, toNode = (row) => row, toEdge } = Array.isArray(found) ? { rows: found } : found;
  const keyAt = (index) => (Array.isArray(found) || found.byPosition ? index : rows[index].seq);
  const [above, below] = descending ? [before, after] : [after, before];
  const low = above ? lowerBound(rows.length, keyAt, decode(above) + 1) : 0;
  const high = below ? lowerBound(rows.length, keyAt, decode(below)) : rows.length;
  const fromEnd = typeof last === 'number';
  const size = first ?? last ?? 0;
  const step = fromEnd === Boolean(descending) ? 1 : -1;

  const picked = [];
  for (let index = step > 0 ? low : high - 1; index >= low && index < high && picked.length <= size; index += step) {
    if (!keep || keep(rows[index])) picked.push(index);
  }
  const hasMore = picked.length > size;
  if (hasMore) picked.pop();
  if (fromEnd) picked.reverse();

  const cursorAt = (index) => (index === undefined ? null : encode(keyAt(index)));
  const count = () => (keep ? rows.reduce((sum, row) => sum + Number(keep(row)), 0) : rows.length);
  return {
    nodes: picked.map((index) => toNode(rows[index])),
    edges: () =>
      picked.map((index) => ({ cursor: cursorAt(index), node: toNode(rows[index]), ...toEdge?.(rows[index]) })),
    pageInfo: () => ({
      hasNextPage: fromEnd ? Boolean(before) : hasMore,
      hasPreviousPage: fromEnd ? hasMore : Boolean(after),
      startCursor: cursorAt(picked[0]),
      endCursor: cursorAt(picked.at(-1)),
    }),
    totalCount: count,
    filteredCount: count,
    issueCount: count,
    pageCount: picked.length,
  };
}

export const isDescending = (orderBy) => orderBy?.direction === 'DESC';

/** For short lists, in any order that names a field of the records. */
export function ordered(records, orderBy) {
  const field = { NAME: 'name', ALPHABETICAL: 'name', TITLE: 'title', UPDATED_AT: 'updatedAt' }[orderBy?.field];
  const sorted = field ? records.toSorted((a, b) => a[field].localeCompare(b[field])) : records;
  return isDescending(orderBy) ? sorted.toReversed() : sorted;
}

export const containing = (query, text) => !query || text.toLowerCase().includes(query.toLowerCase());
