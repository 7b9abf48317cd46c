import { type GitHubClient, ownerAndName } from '../../services/github/client.js';
import { Tree, treeListing } from '../forge/tree.js';

export function readTree(client: GitHubClient, repository: string, top: string): Promise<Tree> {
  return Tree.at(
    async (ref, depth) => {
      // Any value of `recursive` means yes, even 0.
      const parameters = { ...ownerAndName(repository), ref, ...(depth === 'whole' && { recursive: 1 }) };
      const found = await client.rest('GET /repos/{owner}/{name}/git/trees/{ref}', parameters, treeListing);
      return found.truncated ? { ...found, tree: [] } : found;
    },
    repository,
    top,
  );
}
