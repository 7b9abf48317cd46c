import { chunksOf } from '../../model/group.js';
import type { LinearApi } from '../../services/linear/client.js';
import { asFailure } from '../../services/linear/failures.js';
import type { Operation, Variables } from '../../services/linear/operations.js';
import { allNodes, type LinearPage } from '../../services/linear/paging.js';
import { isUuid } from './ids.js';
import { ATTACHMENTS, INBOUND_RELATIONS, ISSUE, ISSUES, OUTBOUND_RELATIONS } from './queries.js';
import type { IssueRecord } from './records.js';
import { statusOfType } from './states.js';

/** The most that stay well under Linear's ceiling on the cost of one query. */
export const PAGE_SIZE = 100;

/** The record, with the rest of each nested list that matters and did not fit. */
export async function withFullLists(api: LinearApi, record: IssueRecord): Promise<IssueRecord> {
  async function whole<Node>(query: Operation<{ issue: { page: LinearPage<Node> } }>) {
    const page = async (after: string | null) => (await api.query(query, { id: record.id, after })).issue.page;
    return { nodes: await allNodes(await page(null), page), pageInfo: { hasNextPage: false } };
  }
  let { attachments, inverseRelations, relations } = record;
  if (attachments.pageInfo.hasNextPage) attachments = await whole(ATTACHMENTS);
  if (inverseRelations.pageInfo.hasNextPage) inverseRelations = await whole(INBOUND_RELATIONS);
  const mayBeDuplicate = statusOfType(record.state.type) === 'dropped';
  if (relations.pageInfo.hasNextPage && mayBeDuplicate) relations = await whole(OUTBOUND_RELATIONS);
  return { ...record, attachments, inverseRelations, relations };
}

/** Archived and trashed issues included. Linear charges for `first`, however few there are. */
export async function listRecords(api: LinearApi, filter: Variables, first = PAGE_SIZE): Promise<IssueRecord[]> {
  const page = async (after: string | null) => (await api.query(ISSUES, { filter, first, after })).issues;
  const records = new Map<string, IssueRecord>();
  for (const record of await allNodes(await page(null), page)) records.set(record.id, await withFullLists(api, record));
  return [...records.values()];
}

/** By a filter and not by `issue(id:)`, where one missing issue would fail the request for all. */
export async function readRecords(api: LinearApi, ids: readonly string[]): Promise<Map<string, IssueRecord>> {
  const records = new Map<string, IssueRecord>();
  for (const some of chunksOf([...new Set(ids)].filter(isUuid), PAGE_SIZE)) {
    for (const record of await listRecords(api, { id: { in: some } }, some.length)) records.set(record.id, record);
  }
  return records;
}

/** Asks for one id directly, since a listing may lag behind. */
export async function readRecord(api: LinearApi, id: string): Promise<IssueRecord | null> {
  try {
    return await withFullLists(api, (await api.query(ISSUE, { id })).issue);
  } catch (error) {
    if (asFailure(error).kind === 'not-found') return null;
    throw error;
  }
}
