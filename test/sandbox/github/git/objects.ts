import { createHash } from 'node:crypto';

export const MODES = { file: '100644', link: '120000', folder: '040000', submodule: '160000' };

/** Objects have the ids that git would give them. Like git, a repository never forgets one. */
function store(repository, __typename, bytes, fields) {
  const oid = createHash('sha1').update(`${__typename.toLowerCase()} ${bytes.length}\0`).update(bytes).digest('hex');
  if (!repository.objects.has(oid)) repository.objects.set(oid, { __typename, oid, repository, ...fields });
  return repository.objects.get(oid);
}

function storeTree(repository, entries) {
  const sortKey = ({ name, mode }) => (mode === MODES.folder ? `${name}/` : name);
  const sorted = [...entries].sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
  const rows = sorted.flatMap(({ name, mode, object }) => [
    Buffer.from(`${mode.replace(/^0/, '')} ${name}\0`),
    Buffer.from(object.oid, 'hex'),
  ]);
  return store(repository, 'Tree', Buffer.concat(rows), { named: new Map(sorted.map((entry) => [entry.name, entry])) });
}

/** `content` is text, bytes, `{ linkTo: path }`, `{ submodule: oid }`, or an entry of another tree. */
function entryOf(repository, content) {
  if (content.object) return content;
  if (content.submodule) return { mode: MODES.submodule, object: { __typename: 'Commit', oid: content.submodule } };
  const bytes = Buffer.from(content.linkTo ?? content);
  return { mode: content.linkTo ? MODES.link : MODES.file, object: store(repository, 'Blob', bytes, { bytes }) };
}

/** `tree` with each `[path, content]` put in, or taken out for null. Only the folders on the way are rebuilt. */
export function changeTree(repository, tree, changes) {
  const named = new Map(tree?.named);
  const below = new Map();
  for (const [path, content] of changes) {
    const [name, ...rest] = path.split('/');
    if (rest.length > 0) (below.get(name) ?? below.set(name, []).get(name)).push([rest.join('/'), content]);
    else if (content === null) named.delete(name);
    else named.set(name, { ...entryOf(repository, content), name });
  }
  for (const [name, inner] of below) {
    const object = changeTree(repository, named.get(name)?.object, inner);
    if (object.named.size > 0) named.set(name, { name, mode: MODES.folder, object });
    else named.delete(name);
  }
  return storeTree(repository, named.values());
}

export function storeCommit({ world, viewer }, repository, { tree, parents, message }) {
  const signature = `${viewer.login} <${viewer.login}@example.com> ${Math.floor(world.clock.now() / 1000)} +0000`;
  const lines = [`tree ${tree.oid}`, ...parents.map(({ oid }) => `parent ${oid}`)];
  const text = [...lines, `author ${signature}`, `committer ${signature}`, '', message].join('\n');
  const fields = { tree, parents, message, user: viewer, committedDate: world.now(), authoredDate: world.now() };
  return store(repository, 'Commit', Buffer.from(text), fields);
}

export const entryAt = (tree, path) =>
  path
    .split('/')
    .filter(Boolean)
    .reduce((entry, name) => entry?.object.named?.get(name), { object: tree });

/** Every entry with its path, each folder before what it holds. */
export function* walk(tree, prefix = '') {
  for (const entry of tree.named.values()) {
    yield { ...entry, path: prefix + entry.name };
    if (entry.mode === MODES.folder) yield* walk(entry.object, `${prefix}${entry.name}/`);
  }
}

const filesOf = (tree) =>
  new Map((tree ? [...walk(tree)] : []).filter(({ mode }) => mode !== MODES.folder).map((file) => [file.path, file]));

/** The files that differ between two trees, as `{ path, before, after }`. */
export function diff(from, to) {
  const [old, now] = [filesOf(from), filesOf(to)];
  return [...new Set([...old.keys(), ...now.keys()])]
    .map((path) => ({ path, before: old.get(path), after: now.get(path) }))
    .filter(({ before, after }) => before?.object.oid !== after?.object.oid);
}

export const textsOf = (changes) =>
  Object.fromEntries(changes.map(({ path, after }) => [path, after?.object.bytes?.toString() ?? null]));

/** A commit and all before it, nearest first. */
export function ancestry(commit) {
  const seen = new Set([commit]);
  for (const each of seen) for (const parent of each.parents) seen.add(parent);
  return seen;
}

export function mergeBase(one, other) {
  const known = ancestry(one);
  return [...ancestry(other)].find((commit) => known.has(commit));
}
