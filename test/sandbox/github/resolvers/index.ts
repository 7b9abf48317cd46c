import { accountResolvers } from './accounts.js';
import { boardMutations } from './board-mutations.js';
import { boardResolvers } from './boards.js';
import { gitResolvers } from './git.js';
import { issueMutations } from './issue-mutations.js';
import { issueResolvers } from './issues.js';
import { pullRequestResolvers } from './pull-requests.js';
import { repositoryResolvers } from './repositories.js';

/**
 * Tables of `Type: { field(record, args, session) }`, and `Mutation: { field(input, session) }`. A connection's
 * resolver returns all of its rows, and paging.ts cuts the page.
 */
export const RESOLVERS = [
  accountResolvers,
  repositoryResolvers,
  issueResolvers,
  issueMutations,
  boardResolvers,
  boardMutations,
  gitResolvers,
  pullRequestResolvers,
];
