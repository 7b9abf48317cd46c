import { type GitHubClient, ownerAndName } from '../../services/github/client.js';
import { type ListTree, treeListing } from '../forge/tree.js';

export function treeListerOf(client: GitHubClient, repository: string): ListTree {
  return async (ref, depth) => {
    // Any value of `recursive` means yes, even 0.
    const parameters = { ...ownerAndName(repository), ref, ...(depth === 'whole' && { recursive: 1 }) };
    const found = await client.rest('GET /repos/{owner}/{name}/git/trees/{ref}', parameters, treeListing);
    return found.truncated ? { ...found, tree: [] } : found;
  };
}
