import type { Context } from '../context.js';
import type { Group } from '../fields/candidate.js';
import { roleOf } from '../fields/field.js';
import { namesWork } from '../fields/topic.js';
import type { Columns } from '../shapes/columns.js';
import { fold, tokenize } from '../vocabulary/lexicon.js';
import { findRepetitions, NO_REPETITION } from './repetition.js';
import { OWN_TRAITS, POSITION_TRAITS, TABLE_TRAITS, type TraitInput } from './traits.js';
import { type CandidateNode, type CandidateTree, isNode, type Parent } from './tree.js';

/** All that the model may know of one node, before it is compared with others. */
export interface Description {
  /** In the order of `OWN_TRAITS`. */
  own: number[];
  /** In the order of `SETTING_NAMES`. Siblings of one group share this array. */
  setting: number[];
  /** Its words, each with a prefix that says where it stands. */
  terms: () => string[];
  /** The words of its headings, columns and document. Siblings of one group share this array. */
  termsAround: string[];
}

export const SETTING_NAMES = [
  ...Object.keys(POSITION_TRAITS),
  ...Object.keys(TABLE_TRAITS),
  'a document that is named for work',
];

const [OWN, POSITION, TABLE] = [Object.values(OWN_TRAITS), Object.values(POSITION_TRAITS), Object.values(TABLE_TRAITS)];
const NO_TABLE = TABLE.map(() => 0);
const LONGEST = 160;
const MOST_LABELS = 12;

const wordsOf = (text: string): string[] => tokenize(text, LONGEST).map(({ word }) => word);
/** Numbers are all alike, and so are a word's singular and plural. */
const termOf = (word: string): string =>
  /\d/.test(word) ? word.replace(/\d+/g, '0') : word.length > 3 && word.endsWith('s') ? word.slice(0, -1) : word;
const termsOf = (prefix: string, words: readonly string[]): string[] =>
  words.map((word) => `${prefix}:${termOf(word)}`);

/** The names of a node's fields, of the labelled passages in its body and of its subheadings. */
const labelsOf = ({ candidate, passages, children }: CandidateNode): string[] => [
  ...[...candidate.fields, ...passages].slice(0, MOST_LABELS).map(({ name }) => name),
  ...children.slice(0, MOST_LABELS).flatMap(({ kind, name }) => (kind === 'headings' ? name : [])),
];

function memoized<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

export function describe({ nodes, title }: CandidateTree, path: string, context: Context): Description[] {
  const documentName = `${path.slice(path.lastIndexOf('/') + 1).replace(/\.\w+$/, '')} ${title}`;
  const isAboutWork = Number(namesWork(documentName, context));
  const words = nodes.map(({ candidate }) => wordsOf(candidate.headline.title));
  const repetitions = findRepetitions(nodes, words);
  const labels = nodes.map(labelsOf);
  const folded = memoized(fold);
  const uses = new Map<string, number>();
  for (const [at, node] of nodes.entries()) {
    // A heading and a caption are already among the labels of what they stand under.
    if (node.kind === 'rows') continue;
    for (const name of new Set(labels[at]?.map(folded))) uses.set(name, (uses.get(name) ?? 0) + 1);
  }
  const recurs = (name: string) => (uses.get(folded(name)) ?? 0) > 1;
  const nameWords = memoized(wordsOf);
  const namesAbove = memoized((parent: Parent): string[] =>
    isNode(parent) && parent.name !== title ? [...nameWords(parent.name), ...namesAbove(parent.parent)] : [],
  );
  const tableTraits = memoized((columns: Columns) => TABLE.map((trait) => Number(trait({ ...columns, context }) ?? 0)));

  const around = new Map<Group, ReturnType<typeof describeAround>>();
  const describeAround = (subject: TraitInput) => {
    const { parent, columns, intro, kind, level, candidate } = subject.node;
    const form = kind === 'headings' ? 'heading' : kind === 'paragraphs' ? 'paragraph' : 'entry';
    const parentWords = parent.name === title ? [] : nameWords(parent.name);
    const termsAround = [
      `kind:${kind}`,
      ...termsOf(`${form} under`, parentWords),
      ...termsOf(`${form} under last`, parentWords.slice(-1)),
      ...termsOf('below', namesAbove(parent)),
      ...termsOf('after', wordsOf(intro)),
      ...termsOf('column', columns?.all.flatMap(({ name }) => nameWords(name)) ?? []),
      ...termsOf('title column', nameWords(columns?.title?.name ?? '')),
      ...termsOf(`${candidate.shape} in`, nameWords(documentName)),
    ];
    const position = POSITION.map((trait) => Number(trait(subject) ?? 0));
    return {
      level,
      setting: [...position, ...(columns ? tableTraits(columns) : NO_TABLE), isAboutWork],
      termsAround: [...new Set(termsAround)],
    };
  };

  const stemOf = memoized(termOf);
  const labelTerms = memoized((name: string) => termsOf('label', nameWords(name).slice(0, 3)));
  const roleNamed = memoized((name: string) => roleOf(name, context));

  return nodes.map((node, at): Description => {
    const [own = [], names = []] = [words[at], labels[at]];
    const subject: TraitInput = {
      node,
      line: node.candidate.headline.at.text.slice(0, 400).replace(/^\[.\]\s+/, ''),
      words: own,
      roles: names.map(roleNamed),
      recurringLabels: node.kind === 'rows' ? 0 : names.filter(recurs).length,
      isNameRecurring: node.topic !== null && recurs(node.name),
      repetition: repetitions[at] ?? NO_REPETITION,
      context,
    };
    // Paragraphs of one group may stand under different headings, and headings under one parent may differ in level.
    const known = node.kind === 'paragraphs' ? undefined : around.get(node.candidate.group);
    const shared = known?.level === node.level ? known : describeAround(subject);
    around.set(node.candidate.group, shared);
    const terms = () => {
      const form = node.kind === 'headings' || node.topic ? 'name' : 'text';
      const stems = own.map(stemOf);
      const all = new Set([`form:${form}`]);
      for (const stem of stems) all.add(`${form}:${stem}`);
      if (stems.length > 0) all.add(`${form} first:${stems[0]}`).add(`${form} last:${stems.at(-1)}`);
      for (const name of node.kind === 'rows' ? [] : names) for (const term of labelTerms(name)) all.add(term);
      return [...all];
    };
    const traits = OWN.map((trait) => Number(trait(subject) ?? 0));
    return { own: traits, terms, setting: shared.setting, termsAround: shared.termsAround };
  });
}
