import type { Answers, ItemKind } from '../../model/document.js';
import { titleKey } from '../items/likeness.js';
import { standsAlone } from './families.js';
import { type CandidateNode, type CandidateTree, isNode, type Parent } from './tree.js';

/** What the user has said of the candidates under a heading. */
export interface Answer {
  /** As written in the configuration. */
  key: string;
  kinds: readonly ItemKind[];
  coversSubsections: boolean;
}

const SEPARATOR = ' > ';
const WITHOUT_SUBSECTIONS = ' (without subsections)';
/** The key for what stands above the first heading. */
const TOP = '(top)';
const LONGEST_PATH = 12;

/** Case, punctuation, emoji and a count such as "(12)" may change without losing the answer. */
const comparable = (name: string): string =>
  titleKey(name.replace(/\(\d+[^()]{0,20}\)/g, '')) || name.replace(/[-\s]/g, '');

/** Whether an answer can name the node: a heading, a paragraph, or an entry with entries under it. */
export const isNameable = (node: CandidateNode): boolean => standsAlone(node) || node.children.length > 0;

const pathOf = (parent: Parent): string[] => (isNode(parent) ? [...pathOf(parent.parent), parent.name] : []);

/** The ends of a node's path, from its name alone to the whole path. */
const endsOf = (path: readonly string[]): string[][] =>
  path.slice(-LONGEST_PATH).map((_, at) => path.slice(path.length - 1 - at));

const lookupKey = (names: readonly string[]): string => names.map(comparable).join(SEPARATOR);

/** Gives each heading its answer: the one whose key names it most fully. */
export function findAnswers({ root, nodes }: CandidateTree, answers: Answers = {}): Map<Parent, Answer> {
  const found = new Map<Parent, Answer>();
  const byKey = new Map<string, Answer>();
  for (const [key, value] of Object.entries(answers)) {
    const isLocal = key.endsWith(WITHOUT_SUBSECTIONS);
    const kinds = value === 'none' ? [] : [value].flat();
    const answer = { key, kinds, coversSubsections: !isLocal && key !== TOP && !kinds.includes('headings') };
    if (key === TOP) found.set(root, answer);
    else byKey.set(lookupKey(key.slice(0, isLocal ? -WITHOUT_SUBSECTIONS.length : undefined).split(SEPARATOR)), answer);
  }
  for (const node of byKey.size > 0 ? nodes.filter(isNameable) : []) {
    const answer = endsOf(pathOf(node))
      .flatMap((names) => byKey.get(lookupKey(names)) ?? [])
      .at(-1);
    if (answer) found.set(node, answer);
  }
  return found;
}

/** Whether the answer makes the node an item, as long as it is not plainly different from its siblings. */
export const takes = (kinds: readonly ItemKind[], { kind, children }: CandidateNode): boolean =>
  kinds.includes(kind) &&
  !(kinds.includes('nested') && (kind === 'bullets' || kind === 'checkboxes') && children.length > 0);

/** Gives a function that makes the shortest key which names a heading and no other. */
export function keyMaker({ nodes }: CandidateTree): (parent: Parent, coversSubsections: boolean) => string {
  const uses = new Map<string, number>();
  for (const key of nodes.filter(isNameable).flatMap((node) => endsOf(pathOf(node)).map(lookupKey))) {
    uses.set(key, (uses.get(key) ?? 0) + 1);
  }
  return (parent, coversSubsections) => {
    if (!isNode(parent)) return TOP;
    const ends = endsOf(pathOf(parent));
    const names = ends.find((each) => each[0] !== '' && uses.get(lookupKey(each)) === 1) ?? ends.at(-1) ?? [];
    const key = names.map((name) => name.replaceAll(SEPARATOR, ' ') || '-').join(SEPARATOR);
    return coversSubsections ? key : key + WITHOUT_SUBSECTIONS;
  };
}
