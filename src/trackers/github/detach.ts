import type { Issue } from '../../model/issue.js';
import { renderPlain } from '../forge/body.js';
import { isNamed, labelsSetByUs } from '../forge/label-set.js';
import type { GitHubContext } from './context.js';
import type { IssueReader } from './reader.js';

/** One mutation, so that no issue is left with a label and no marker, or a marker that the listing misses. */
export async function detach({ client, labels }: GitHubContext, reader: IssueReader, { id }: Issue): Promise<void> {
  const [result] = await client.mutateFresh(1, async () => {
    const [fetched] = await reader.byIds([id]);
    if (!fetched) return [];
    const { issue, node, body } = fetched;
    const setByUs = labelsSetByUs(issue, labels.set);
    const kept = node.labels.filter((held) => !setByUs.some((label) => isNamed(label, held)));
    const plain = renderPlain(body);
    if (plain === node.body && kept.length === node.labels.length) return [];
    return [{ name: 'updateIssue', input: { id, body: plain, labelIds: kept.map((label) => label.id) } }];
  });
  if (result?.error) throw result.error;
}
