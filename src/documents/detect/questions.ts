import type { Answers, Choice, ItemKind, Question } from '../../model/document.js';
import { groupBy } from '../../model/group.js';
import { countOf, listOf } from '../../model/words.js';
import type { Page } from '../markdown/page.js';
import { isNameable, keyMaker, takes } from './answers.js';
import { type Estimate, familiesUnder, POSSIBLE, SURE, standsAlone } from './families.js';
import { makeOf } from './features.js';
import { NOUNS } from './reasons.js';
import type { NodeVerdicts } from './select.js';
import { type CandidateNode, type CandidateTree, isNode, nodesUnder, type Parent } from './tree.js';

export interface QuestionInput {
  path: string;
  page: Page;
  tree: CandidateTree;
  estimates: readonly Estimate[];
  verdicts: NodeVerdicts;
  /** The nodes that only repeat an item, or that are an item which is sure from where it is repeated. */
  settled: ReadonlySet<CandidateNode>;
  /** Those that only repeat an item. */
  repeated: ReadonlySet<CandidateNode>;
}

/** Nodes that are items all together or not at all: a heading, or the entries or rows under one. */
interface Doubt {
  nodes: [CandidateNode, ...CandidateNode[]];
  probability: number;
  isTaken: boolean;
  section: Parent;
}

const EXAMPLES = 3;
const LONGEST_QUOTE = 60;
const MOST_PARTIAL_CHOICES = 3;

const sectionOf = ({ parent }: CandidateNode): Parent =>
  isNode(parent) && parent.kind !== 'headings' ? sectionOf(parent) : parent;
const kindsOf = (nodes: readonly CandidateNode[]): ItemKind[] => [...new Set(nodes.map(({ kind }) => kind))];

function shortened(text: string): string {
  const characters = Array.from(text.slice(0, LONGEST_QUOTE * 3));
  return characters.length > LONGEST_QUOTE ? `${characters.slice(0, LONGEST_QUOTE - 1).join('')}…` : text;
}

const quoted = (names: readonly Parent[]): string =>
  listOf(
    names.map(({ name }) => `"${shortened(name)}"`),
    3,
  );

/** "the 4 headings", "the bullet and the 2 table rows". */
const counted = (nodes: readonly CandidateNode[]): string =>
  listOf(
    [...groupBy(nodes, ({ kind }) => kind)].map(
      ([kind, { length }]) => `the ${length === 1 ? NOUNS[kind][0] : countOf(length, ...NOUNS[kind])}`,
    ),
  );

function whereAre(nodes: readonly CandidateNode[]): string {
  const parents = [...new Set(nodes.map(({ parent }) => parent))];
  return parents.every(isNode)
    ? `under ${quoted(parents)}`
    : parents.length > 1
      ? 'in this document'
      : 'at the top of the document';
}

/** The outermost doubts. Whatever is under one of them is settled along with it. */
function doubtsUnder(parent: Parent, input: QuestionInput): Doubt[] {
  const { verdicts, estimates, settled } = input;
  const isDoubtful = (node: CandidateNode) => {
    const { isItem = false, probability = 0 } = verdicts.get(node) ?? {};
    if (settled.has(node) || (!isItem && estimates[node.index]?.isOdd)) return false;
    return isItem ? probability < SURE : probability >= POSSIBLE;
  };
  return familiesUnder(parent).flatMap((family) => {
    const units = groupBy(family.filter(isDoubtful), (node) => (standsAlone(node) ? node : null));
    const doubts = [...units.values()].map((nodes): Doubt => {
      const { isItem = false, probability = 0 } = verdicts.get(nodes[0]) ?? {};
      return { nodes, probability, isTaken: isItem, section: sectionOf(nodes[0]) };
    });
    const open = family.filter(
      (node) => node.children.length > 0 && verdicts.get(node)?.isItem === false && !isDoubtful(node),
    );
    return [...doubts, ...open.flatMap((node) => doubtsUnder(node, input))];
  });
}

/** Makes one question, and all its choices, of the doubts in some sections. */
class QuestionBuilder {
  readonly #input: QuestionInput;
  readonly #doubts: Doubt[];
  readonly #doubtful: Set<CandidateNode>;
  readonly #keyOf: ReturnType<typeof keyMaker>;

  constructor(doubts: Doubt[], input: QuestionInput, keyOf: ReturnType<typeof keyMaker>) {
    this.#input = input;
    this.#doubts = doubts;
    this.#doubtful = new Set(doubts.flatMap(({ nodes }) => nodes));
    this.#keyOf = keyOf;
  }

  #isOdd = ({ index }: CandidateNode): boolean => this.#input.estimates[index]?.isOdd ?? false;

  /** The outermost nodes under the parent that pass the test. */
  #outermost(parent: Parent, test: (node: CandidateNode) => boolean): CandidateNode[] {
    return parent.children.flatMap((node) => (test(node) && !this.#isOdd(node) ? node : this.#outermost(node, test)));
  }

  /** The nodes of the chosen doubts, and under the others what passes the test. */
  #outcome(chosen: readonly Doubt[], below: (node: CandidateNode) => boolean): CandidateNode[] {
    const taken = new Set(chosen);
    return this.#doubts
      .flatMap((doubt) =>
        taken.has(doubt) ? doubt.nodes : doubt.nodes.flatMap((node) => this.#outermost(node, below)),
      )
      .sort((a, b) => a.index - b.index);
  }

  /** The kind of candidate that is likeliest to be the items, if the nodes in doubt only head them. */
  #kindBelow(): ItemKind | undefined {
    const below = groupBy(
      [...this.#doubtful].flatMap((node) => [...nodesUnder(node)]),
      ({ kind }) => kind,
    );
    const weight = (nodes: CandidateNode[]) =>
      nodes.reduce((sum, { index }) => sum + (this.#input.estimates[index]?.chance ?? 0), 0);
    return [...below].sort(([, a], [, b]) => weight(b) - weight(a))[0]?.[0];
  }

  /** The answers under which the sections have these items in place of the ones in doubt, and keep all others. */
  #answersFor(outcome: readonly CandidateNode[]): Answers {
    const answers: Answers = {};
    const chosen = new Set(outcome);
    const { verdicts, repeated } = this.#input;
    const itemsIn = (parent: Parent, isInDoubt: boolean): CandidateNode[] =>
      parent.children.flatMap((node) => {
        const inDoubt = isInDoubt || this.#doubtful.has(node);
        const { isItem = false, probability = 0 } = verdicts.get(node) ?? {};
        if (inDoubt ? chosen.has(node) : isItem && (probability >= SURE || !repeated.has(node))) return node;
        return node.kind === 'headings' && !inDoubt ? [] : itemsIn(node, inDoubt);
      });

    const write = (parent: Parent, isInDoubt: boolean): void => {
      const items = new Set(itemsIn(parent, isInDoubt));
      const direct = kindsOf(parent.children.filter((node) => items.has(node)));
      const kinds = direct.length > 0 ? direct : kindsOf([...items]).filter((kind) => kind !== 'headings');
      const subsections = parent.children.filter(({ kind }) => kind === 'headings');
      const isWhole = isNode(parent) && (isInDoubt || subsections.every((node) => this.#doubtful.has(node)));
      const [only = 'none', ...others] = kinds;
      answers[this.#keyOf(parent, isWhole || kinds.includes('headings'))] = others.length > 0 ? kinds : only;
      for (const node of parent.children.filter(
        (each) => isNameable(each) && !items.has(each) && !each.veto?.hidesChildren,
      )) {
        const inDoubt = isInDoubt || this.#doubtful.has(node);
        const isTaken = takes(kinds, node) && !this.#isOdd(node);
        if (node.kind === 'headings' && (!isWhole || kinds.includes('headings'))) {
          if (isTaken || (inDoubt && node.children.length > 0)) write(node, inDoubt);
          continue;
        }
        const [given, wanted] = [this.#outermost(node, (each) => takes(kinds, each)), itemsIn(node, inDoubt)];
        if (isTaken || given.length !== wanted.length || given.some((each, at) => each !== wanted[at]))
          write(node, inDoubt);
      }
    };
    for (const section of new Set(this.#doubts.map(({ section }) => section))) write(section, false);
    return answers;
  }

  #choice(id: string, text: string, outcome: readonly CandidateNode[]): Choice {
    const { page, repeated } = this.#input;
    const items = outcome
      .filter((node) => !repeated.has(node))
      .map(({ candidate }) => ({ line: page.lineAt(candidate.extent.start), text: candidate.headline.title }));
    const examples = items.slice(0, EXAMPLES);
    return { id, text, lines: items.map(({ line }) => line), examples, answers: this.#answersFor(outcome) };
  }

  /** Sets of doubts that may be the items without the others: the likeliest few, cut where the likelihood drops most. */
  #subsets(): Doubt[][] {
    const ranked = this.#doubts.toSorted((a, b) => b.probability - a.probability);
    if (ranked.length === 2) return ranked.map((doubt) => [doubt]);
    const dropAt = (at: number) => (ranked[at - 1]?.probability ?? 0) - (ranked[at]?.probability ?? 0);
    const cuts = ranked
      .map((_, at) => at)
      .slice(1)
      .sort((a, b) => dropAt(b) - dropAt(a));
    return cuts
      .slice(0, MOST_PARTIAL_CHOICES)
      .sort((a, b) => b - a)
      .map((cut) => ranked.slice(0, cut));
  }

  build(id: string): Question {
    const { page, verdicts, estimates } = this.#input;
    const nodes = this.#outcome(this.#doubts, () => false);
    const kindBelow = this.#kindBelow();
    const below = this.#outcome([], ({ kind }) => kind === kindBelow);
    const guess = this.#outcome(
      this.#doubts.filter(({ isTaken }) => isTaken),
      (node) => verdicts.get(node)?.isItem === true,
    );
    const isLikely = ({ index }: CandidateNode) => (estimates[index]?.chance ?? 0) >= 0.5;
    const partial = [
      guess,
      ...this.#subsets().map((chosen) => this.#outcome(chosen, isLikely)),
      this.#outcome([], isLikely),
    ];

    const signature = (outcome: readonly CandidateNode[]) => outcome.map(({ index }) => index).join();
    const choices = new Map<string, Choice>();
    const offer = (name: string, text: string, outcome: CandidateNode[]) => {
      if (!choices.has(signature(outcome))) choices.set(signature(outcome), this.#choice(name, text, outcome));
    };
    const [kind = 'all', otherKind] = kindsOf(nodes);
    const under = `${counted(below)} below ${nodes.length > 1 ? 'them' : 'it'}`;
    offer(otherKind ? 'all' : kind, counted(nodes), nodes);
    if (kindBelow && below.length > 0) offer(kindBelow === kind ? 'below' : kindBelow, under, below);
    let count = 0;
    for (const outcome of partial.filter(({ length }) => length > 0)) {
      if (!choices.has(signature(outcome))) offer(`some-${++count}`, `only ${described(outcome)}`, outcome);
    }
    offer('none', below.length > 0 ? 'neither' : 'none of them', []);

    const [first] = nodes;
    const subject = nodes.length === 1 && first ? `${counted(nodes)} ${quoted([first])}` : counted(nodes);
    const where = whereAre(nodes).replace(/^./, (letter) => letter.toUpperCase());
    return {
      id,
      text:
        below.length > 0
          ? `${where}, are the items ${subject}, ${under}, or neither?`
          : `${where}, ${nodes.length > 1 ? `are ${subject} items` : `is ${subject} an item`}?`,
      line: page.lineAt(first?.candidate.extent.start ?? 0),
      guess: choices.get(signature(guess))?.id ?? 'none',
      choices: [...choices.values()],
    };
  }
}

/** Headings go by their names, and entries by the names of what they stand under. */
function described(nodes: readonly CandidateNode[]): string {
  const parts = [...groupBy(nodes, standsAlone)];
  return parts.map(([isNamed, some]) => `${counted(some)} ${isNamed ? quoted(some) : whereAre(some)}`).join(', and ');
}

const slugOf = (name: string): string => (name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['top']).slice(0, 5).join('-');

/** A section's doubts are in one question, along with those of the sections that are written alike. */
export function askQuestions(input: QuestionInput): Question[] {
  const doubts = doubtsUnder(input.tree.root, input).sort((a, b) => a.nodes[0].index - b.nodes[0].index);
  if (doubts.length === 0) return [];
  const sections = [...groupBy(doubts, ({ section }) => section).values()];
  const alike = groupBy(sections, ([{ nodes, isTaken }]) => `${makeOf(nodes[0])} ${isTaken}`);
  const keyOf = keyMaker(input.tree);
  const uses = new Map<string, number>();
  return [...alike.values()].map((some) => {
    const name = slugOf(some[0][0].section.name);
    const count = (uses.get(name) ?? 0) + 1;
    uses.set(name, count);
    const id = `${input.path.replace(/[%=]/g, encodeURIComponent)}:${name}${count > 1 ? `~${count}` : ''}`;
    return new QuestionBuilder(some.flat(), input, keyOf).build(id);
  });
}
