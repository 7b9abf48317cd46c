import { idKey, mentionsIn } from '../fields/ids.js';
import { idOf } from '../items/item-index.js';
import { significantWords } from '../items/likeness.js';
import { memoize } from '../markdown/memoize.js';
import type { CandidateNode } from './tree.js';

/** How closely a node says again what a node of another make says, each from 0 to 1. */
export interface Repetition {
  ofFuller: number;
  ofBriefer: number;
  ofEarlier: number;
  cites: boolean;
}

export const NO_REPETITION: Repetition = { ofFuller: 0, ofBriefer: 0, ofEarlier: 0, cites: false };

/** A word that more titles than this have tells none apart. The limit also keeps the search linear. */
const MOST_SHARING = 12;
const FULLNESS = { headings: 2, table: 1, checklist: 0, list: 0 };

const isInside = ({ candidate: { extent: inner } }: CandidateNode, { candidate: { extent: outer } }: CandidateNode) =>
  outer.start <= inner.start && inner.end <= outer.end;

/** A summary table repeats the headings, and a sprint plan the register: by ID, by title or in other words. */
export function findRepetitions(nodes: readonly CandidateNode[], words: readonly string[][]): Repetition[] {
  const stemsOf = memoize({ count: 20_000, length: 40 }, (word) => significantWords([word]));
  const terms = nodes.map(({ candidate, topic }, at) => {
    const id = idOf(candidate);
    const title = new Set<string>();
    for (const word of topic?.isGeneric ? [] : (words[at] ?? [])) for (const stem of stemsOf(word)) title.add(stem);
    return { id: id && /^\D|^0/.test(id) ? `#${idKey(id)}` : null, title: [...title] };
  });
  const users = new Map<string, CandidateNode[]>();
  for (const node of nodes) {
    const { id, title = [] } = terms[node.index] ?? {};
    for (const term of id ? [id, ...title] : title) {
      const list = users.get(term);
      if (!list) users.set(term, [node]);
      else if (list.length <= MOST_SHARING) list.push(node);
    }
  }
  const hasIds = terms.some(({ id }) => id);
  return nodes.map((node) => {
    const { id, title = [] } = terms[node.index] ?? {};
    const others = (term: string) => {
      const list = users.get(term) ?? [];
      if (list.length > MOST_SHARING || (list.length === 1 && list[0] === node)) return [];
      return list
        .filter(({ candidate }) => candidate.group !== node.candidate.group)
        .filter((other) => !isInside(node, other) && !isInside(other, node));
    };
    const shared = new Map<CandidateNode, number>();
    for (const term of title) for (const other of others(term)) shared.set(other, (shared.get(other) ?? 0) + 1);
    const likeness = new Map<CandidateNode, number>();
    for (const [other, count] of shared) {
      const length = terms[other.index]?.title.length ?? 0;
      if (count > 1) likeness.set(other, (2 * count) / (title.length + length));
    }
    for (const other of id ? others(id) : []) likeness.set(other, 1);

    const cited = hasIds && !id ? mentionsIn(node.candidate.headline.at.text.slice(0, 300)) : [];
    const found = {
      ofFuller: 0,
      ofBriefer: 0,
      ofEarlier: 0,
      cites: cited.some((each) => others(`#${idKey(each.id)}`).length > 0),
    };
    for (const [other, value] of likeness) {
      const lead = FULLNESS[other.candidate.shape] - FULLNESS[node.candidate.shape];
      if (lead > 0) found.ofFuller = Math.max(found.ofFuller, value);
      if (lead < 0) found.ofBriefer = Math.max(found.ofBriefer, value);
      if (other.index < node.index) found.ofEarlier = Math.max(found.ofEarlier, value);
    }
    return found;
  });
}
