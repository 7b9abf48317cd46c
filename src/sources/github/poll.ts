import { z } from 'zod';
import type { Stamp } from '../../model/service.js';
import type { GitHubClient } from '../../services/github/client.js';
import type { BranchAddress } from '../descriptor.js';
import { aboutBranch } from './head.js';

const BRANCHES_PER_REQUEST = 100;
const REPOSITORY = `repository(owner: $owner, name: $name) {
  defaultBranchRef @skip(if: $isNamed) { target { oid } }
  ref(qualifiedName: $branch) @include(if: $isNamed) { target { oid } }
}`;

const ref = z.object({ target: z.object({ oid: z.string() }) }).nullish();
const answer = z.object({ repository: z.object({ defaultBranchRef: ref, ref }).nullable() });

/** The branch's latest commit. What is wrong with one repository is left for the scheduled run to report. */
export async function pollBranch(client: GitHubClient, address: BranchAddress): Promise<Stamp> {
  const part = {
    name: 'PollBranches',
    ...aboutBranch(address),
    fields: { repository: REPOSITORY },
    share: 1 / BRANCHES_PER_REQUEST,
    points: 0,
  };
  const found = (await client.queryInBatch(part, answer, { tolerate: ({ path }) => path !== undefined })).repository;
  return (found?.ref ?? found?.defaultBranchRef)?.target.oid ?? null;
}
