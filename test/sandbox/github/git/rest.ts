import { jsonReply, restFailure } from '../../reply.js';
import { diff, walk } from './objects.js';
import { resolve } from './refs.js';

function getTree({ session, repository, url }, revision) {
  const object = resolve(repository, revision);
  const tree = object?.tree ?? object;
  if (!tree?.named) return restFailure(404, 'Not Found');
  const all = url.searchParams.has('recursive') ? [...walk(tree)] : [...tree.named.values()];
  const { maxTreeEntries } = session.world.settings;
  const entries = all.slice(0, maxTreeEntries).map(({ name, path = name, mode, object: held }) => {
    return { path, mode, type: held.__typename.toLowerCase(), sha: held.oid, size: held.bytes?.length };
  });
  // Asked for a branch or a commit, it answers with the commit's id.
  return jsonReply({ sha: object.oid, tree: entries, truncated: all.length > maxTreeEntries });
}

function getBlob({ repository }, sha) {
  const { bytes } = repository.objects.get(sha) ?? {};
  if (!bytes) return restFailure(404, 'Not Found');
  const content = bytes.toString('base64').replace(/.{1,60}/g, '$&\n');
  return jsonReply({ sha, size: bytes.length, encoding: 'base64', content });
}

function getCommit({ repository, url }, revision) {
  const { oid, message, parents, tree } = resolve(repository, revision) ?? {};
  if (!parents) return restFailure(422, `No commit found for SHA: ${revision}`);
  const { page = 1, per_page } = Object.fromEntries(url.searchParams);
  const size = per_page ? Math.min(Number(per_page), 100) : 300;
  const files = diff(parents[0]?.tree, tree)
    .slice((Number(page) - 1) * size, Number(page) * size)
    .map(({ path, before, after }) => {
      const status = before && after ? 'modified' : after ? 'added' : 'removed';
      return { filename: path, sha: (after ?? before).object.oid, status };
    });
  return jsonReply({ sha: oid, commit: { message }, parents: parents.map((parent) => ({ sha: parent.oid })), files });
}

const matchingRefs = ({ repository }, start) =>
  jsonReply(
    [...repository.refs]
      .filter(([name]) => name.startsWith(`refs/${start}`))
      .map(([ref, { target }]) => ({ ref, object: { type: 'commit', sha: target.oid } })),
  );

const unlessEmpty = (answer) => (call, part) =>
  call.repository.refs.size === 0 ? restFailure(409, 'Git Repository is empty.') : answer(call, part);

export const GIT_ROUTES = [
  [/^GET git\/trees\/(.+)$/, getTree],
  [/^GET git\/blobs\/(\w+)$/, getBlob],
  [/^GET git\/matching-refs\/(.+)$/, matchingRefs],
  [/^GET commits\/(.+)$/, getCommit],
].map(([pattern, answer]) => [pattern, unlessEmpty(answer)]);
