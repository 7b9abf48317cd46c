import { z } from 'zod';
import { groupBy, type Some } from '../../model/group.js';
import type { Stamp } from '../../model/service.js';
import { GiteaClient, listOfShape } from '../../services/gitea/client.js';
import { utcTime } from '../../services/gitea/repository.js';
import type { TrackerSetup } from '../descriptor.js';
import { carries, labelSetOf } from '../forge/label-set.js';
import type { GiteaTrackerOptions } from './options.js';

/** The server's clock may be behind ours. */
const MARGIN_MS = 5 * 60_000;

const updatedIssue = z.object({
  id: z.number(),
  updated_at: utcTime,
  labels: listOfShape(z.object({ name: z.string() })),
  repository: z.object({ full_name: z.string() }),
});

/** One search for each owner. An issue that was deleted or has lost our label does not show in it. */
export async function pollIssues(setups: Some<TrackerSetup<GiteaTrackerOptions>>, since: number): Promise<Stamp[]> {
  const [{ options: connection, env, context }] = setups;
  const client = new GiteaClient(connection, env, context);
  const filter = { type: 'issues', state: 'all', since: new Date(since - MARGIN_MS).toISOString() };
  const updated: z.infer<typeof updatedIssue>[] = [];
  for (const owner of new Set(setups.map(({ options }) => options.repository.replace(/\/.*/, '')))) {
    updated.push(...(await client.list('/repos/issues/search', updatedIssue, { ...filter, owner })));
  }
  const byRepository = groupBy(updated, ({ repository }) => repository.full_name.toLowerCase());
  return setups.map(({ options }) => {
    const { ours, addToDebt } = labelSetOf(options);
    const own = byRepository
      .get(options.repository.toLowerCase())
      ?.filter((issue) => carries(issue, ours) || (addToDebt && carries(issue, addToDebt)));
    return (
      own
        ?.map(({ updated_at: updatedAt }) => updatedAt)
        .sort()
        .at(-1) ?? null
    );
  });
}
