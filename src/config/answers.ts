import { isDeepStrictEqual } from 'node:util';
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseDocument,
  stringify,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import type { Answers } from '../model/document.js';
import { InputError } from '../model/errors.js';
import { groupBy } from '../model/group.js';
import { listOf } from '../model/words.js';
import { pathFrom, selectorOf } from '../sources/local/patterns.js';
import type { Config, Entry } from './config.js';
import { parseConfig } from './load.js';
import { parseRepositoryConfig, REPOSITORY_FILE } from './repository-config.js';
import { YamlEdits } from './yaml-edits.js';

export interface DocumentAnswers {
  /** The name of an entry of `projects`. */
  project: string;
  path: string;
  answers: Answers;
}

type ConfigLocation = Pick<Config, 'file' | 'root'>;

interface ConfigReader extends ConfigLocation {
  entriesIn(this: void, text: string): Entry[];
}

type DocumentList = Entry['documents'];

const pathOf = (document: DocumentList[number]): string => (typeof document === 'string' ? document : document.path);
const answersOf = (document?: DocumentList[number]) => (typeof document === 'object' ? document.answers : undefined);

const ownValue = (map: YAMLMap, name: string): unknown =>
  map.items.find(({ key }) => isScalar(key) && String(key.value).trim() === name)?.value;

/** An edit to such a node would also show wherever else it is used. */
const isShared = (node: unknown): boolean => isAlias(node) || (isNode(node) && node.anchor !== undefined);

/** Where a mapping's value is written, following aliases and `<<`. */
function sourceOf(yaml: Document, from: unknown, name: string): unknown {
  const resolved = (node: unknown) => (isAlias(node) ? node.resolve(yaml) : node);
  const node = resolved(from);
  if (isSeq(node)) return node.items.map((item) => sourceOf(yaml, item, name)).find(Boolean);
  if (!isMap(node)) return undefined;
  const merged = node.items.filter(({ key }) => isScalar(key) && key.source === '<<');
  return resolved(ownValue(node, name)) ?? merged.map(({ value }) => sourceOf(yaml, value, name)).find(Boolean);
}

/** A project's mapping, and the list of documents that it uses, wherever that is written. */
function nodesOf(text: string, index: number): { project?: YAMLMap; list?: YAMLSeq } {
  const yaml = parseDocument(text, { merge: true });
  const projects = sourceOf(yaml, yaml.contents, 'projects');
  // A repository's own file may hold its project's options at the top level.
  const project = isSeq(projects) ? projects.items[index] : yaml.contents;
  const defaults = sourceOf(yaml, yaml.contents, 'defaults');
  const list = sourceOf(yaml, project, 'documents') ?? sourceOf(yaml, defaults, 'documents');
  return { project: isMap(project) ? project : undefined, list: isSeq(list) ? list : undefined };
}

/** Gives a project that inherits its documents a list of its own. */
function withOwnList(text: string, index: number, documents: DocumentList): string {
  const { project } = nodesOf(text, index);
  const edits = new YamlEdits(text);
  const alias = project && ownValue(project, 'documents');
  if (isNode(alias)) edits.replace(alias, documents);
  else if (project) edits.append(project, { documents });
  return edits.result();
}

/** Writes answers into one entry of the list. False when the entry cannot be edited by itself. */
function editEntry(edits: YamlEdits, list: YAMLSeq, entry: unknown, answers: Answers, old: Answers = {}): boolean {
  const written = isMap(entry) ? ownValue(entry, 'answers') : undefined;
  const values = isMap(written) ? written.items.map(({ value }) => value) : [];
  if ([entry, written, ...values].some(isShared) || values.some((value) => isSeq(value) && !value.flow)) return false;
  if (isScalar(entry)) edits.expand(list, entry, 'path', { answers });
  else if (isMap(written)) {
    const changed = Object.entries(answers).filter(([key, value]) => !isDeepStrictEqual(old[key], value));
    for (const [key, value] of changed) {
      const node = ownValue(written, key);
      if (isNode(node)) edits.replace(node, value);
    }
    edits.append(written, Object.fromEntries(changed.filter(([key]) => !ownValue(written, key))));
  } else if (isMap(entry)) edits.append(entry, { answers });
  return true;
}

/** The entry's list with the answers in it, both as a value and as an edit of the list where it is written. */
function answerInList(text: string, list: YAMLSeq, entry: Entry, root: string, answered: readonly DocumentAnswers[]) {
  const edits = new YamlEdits(text);
  const documents = [...entry.documents];
  const added: DocumentList = [];
  for (const [path, given] of groupBy(answered, (each) => each.path)) {
    // Of the entries that select a document, the last with `answers` counts, so that is the one to go on from.
    const last = documents.findLastIndex((each) => answersOf(each) && selectorOf(root, [pathOf(each)])(path));
    const earlier = answersOf(documents[last]) ?? entry.reading.answers;
    const answers = given.reduce<Answers>((all, each) => ({ ...all, ...each.answers }), { ...earlier });
    const at = documents.findLastIndex((each) => pathFrom(root, pathOf(each)) === path);
    const own = at >= last ? documents[at] : undefined;
    if (own !== undefined && editEntry(edits, list, list.items[at], answers, answersOf(own))) {
      documents[at] = { ...(typeof own === 'string' ? { path: own } : own), answers };
    } else added.push({ path: path.replace(/^!/, './!'), answers });
  }
  edits.append(list, added);
  return { documents: [...documents, ...added], text: edits.result() };
}

/** Throws when the result would not parse, or not mean what it should. */
function answerInProject(
  text: string,
  { root, entriesIn }: ConfigReader,
  name: string,
  answered: readonly DocumentAnswers[],
) {
  const entries = entriesIn(text);
  const index = entries.findIndex((entry) => entry.name === name);
  const entry = entries[index];
  const { project, list } = nodesOf(text, index);
  if (!entry || !project || !list) throw new Error('The project is not written as a mapping.');

  const edited = answerInList(text, list, entry, root, answered);
  const wanted = entries.with(index, { ...entry, documents: edited.documents });
  const firstWrongIn = (source: string) =>
    entriesIn(source).findIndex((each, at) => !isDeepStrictEqual(each, wanted[at]));
  if (firstWrongIn(edited.text) < 0) return edited.text;

  // Other projects use the same list, and may have other documents at the same paths. Those that inherit get a copy.
  let result = ownValue(project, 'documents') === list ? edited.text : withOwnList(text, index, edited.documents);
  for (let done = -1, at = firstWrongIn(result); at >= 0; done = at, at = firstWrongIn(result)) {
    if (at <= done) throw new Error('The edit has changed other options.');
    result = withOwnList(result, at, wanted[at]?.documents ?? []);
  }
  return result;
}

function answerSafely(text: string, reader: ConfigReader, name: string, answered: readonly DocumentAnswers[]): string {
  try {
    return answerInProject(text, reader, name, answered);
  } catch (cause) {
    const entries = answered.map(({ path, answers }) => JSON.stringify({ path, answers }));
    throw new InputError(
      `${reader.file} cannot be edited safely. Add ${listOf(entries, entries.length)} to the documents of "${name}".`,
      { cause },
    );
  }
}

/**
 * A configuration's text with answers stored under their documents. All else stays as it was written, and the result
 * is parsed again to prove that nothing else has changed its meaning.
 */
export function withAnswers(
  text: string,
  { file, root }: ConfigLocation,
  answered: readonly DocumentAnswers[],
): string {
  const reader = { file, root, entriesIn: (source: string) => parseConfig(source, file, root).entries };
  return [...groupBy(answered, ({ project }) => project)].reduce(
    (result, [name, given]) => answerSafely(result, reader, name, given),
    text,
  );
}

/** A file of nothing but comments has no mapping to add to. */
const withFirstList = (text: string, documents: DocumentList): string =>
  nodesOf(text, 0).project ? withOwnList(text, 0, documents) : `${text.trimEnd()}\n${stringify({ documents })}`;

/** The same for a repository's own file, in either form. One that lists no documents is given the central entry's. */
export function withRepositoryAnswers(text: string, central: Entry, answered: readonly DocumentAnswers[]): string {
  const entriesIn = (source: string) => [parseRepositoryConfig(source, central).entry];
  const listed = parseRepositoryConfig(text, central).namesDocuments ? text : withFirstList(text, central.documents);
  return answerSafely(listed, { file: REPOSITORY_FILE, root: '/', entriesIn }, central.name, answered);
}
