import { isFinished } from '../../model/item.js';
import type { Context } from '../context.js';
import { findDate } from '../fields/dates.js';
import { factsNamed, has, type Values } from '../fields/fact.js';
import { roleOf } from '../fields/field.js';
import { statusOf } from '../fields/status.js';
import { bare } from '../markdown/inline.js';
import { type Columns, share } from '../shapes/columns.js';
import type { Kind, Role } from '../vocabulary/language.js';
import type { Repetition } from './repetition.js';
import { type CandidateNode, isNode } from './tree.js';
import { FAULT_WORDS, ROUTINE_VERBS, RULE_WORDS, SENTENCE_OPENERS, TASK_VERBS } from './wording.js';

/** What the traits of one node are worked out from. */
export interface TraitInput {
  node: CandidateNode;
  /** Its first line as written. */
  line: string;
  /** The words of its title. */
  words: string[];
  /** The roles of its fields, labelled passages and subheadings. */
  roles: (Role | null)[];
  /** How many of those labels other candidates have too. */
  recurringLabels: number;
  isNameRecurring: boolean;
  repetition: Repetition;
  context: Context;
}

/** Each is named by the phrase that `--explain` uses for it. */
type Traits<Input> = Record<string, (input: Input) => number | boolean | undefined>;

const TRACKING: (Role | null)[] = ['status', 'priority', 'severity', 'closed'];
const PLANNING: (Role | null)[] = ['owner', 'target', 'effort', 'milestone', 'dependsOn', 'exitCriteria', 'revisit'];
const DETAILING: (Role | null)[] = ['detail', 'description', 'resolution', 'title', 'issue'];

const hasFact =
  (name: keyof Values) =>
  ({ node }: TraitInput) =>
    has(node.candidate.facts, name);
const matches =
  (pattern: RegExp) =>
  ({ line }: TraitInput) =>
    pattern.test(line);
const startsWith =
  (known: ReadonlySet<string>) =>
  ({ words }: TraitInput) =>
    known.has(words[0] ?? '');
const countRoles =
  (wanted: (Role | null)[]) =>
  ({ roles }: TraitInput) =>
    Math.min(4, roles.filter((role) => wanted.includes(role)).length);
const isAbout =
  (kind: Kind) =>
  ({ node }: TraitInput) =>
    node.topic?.kind === kind;
const hasBlock =
  (wanted: string) =>
  ({ node }: TraitInput) =>
    node.blocks.some(({ type }) => type === wanted);
/** Ticking a box must change no trait, so the box's own status does not count. */
const hasStatus = ({ node: { candidate } }: TraitInput) =>
  candidate.shape !== 'checklist' && has(candidate.facts, 'status');

/** What a node shows by itself. Those of its siblings, parent and children are features too. */
export const OWN_TRAITS: Traits<TraitInput> = {
  'the form of a heading': ({ node }) => node.kind === 'headings',
  'the form of a table row': ({ node }) => node.kind === 'rows',
  'the form of a paragraph': ({ node }) => node.kind === 'paragraphs',
  'a checkbox': ({ node }) => node.candidate.shape === 'checklist',
  'an ID': hasFact('id'),
  'an ID with a prefix': ({ node }) => /^\p{L}+[-_ ].*\d/u.test(factsNamed(node.candidate.facts, 'id')[0]?.value ?? ''),
  'a number': ({ node }) => node.candidate.headline.number !== null,
  'a list number': ({ node, context }) =>
    node.level === 0 && /\d/.test(context.page.text.charAt(node.candidate.extent.start)),
  'a status': hasStatus,
  'a status in its title': (subject) => hasStatus(subject) && has(subject.node.candidate.headline.facts, 'status'),
  'a priority': hasFact('priority'),
  'an owner': hasFact('owners'),
  'a target': ({ node }) => has(node.candidate.facts, 'target', 'milestone'),
  'an issue link': ({ node, line }) => has(node.candidate.facts, 'issue') || /#\d|\/(?:issues|pull)\/\d/.test(line),
  'marks of tracked work': (subject) =>
    2 * Number(has(subject.node.candidate.facts, 'id')) +
    Number(hasStatus(subject) || subject.node.candidate.shape === 'checklist') +
    Number(has(subject.node.candidate.facts, 'priority')) +
    Number(has(subject.node.candidate.facts, 'owners', 'target')) +
    Number(countRoles(DETAILING)(subject) > 1),
  'a status or priority field': countRoles(TRACKING),
  'planning fields': countRoles(PLANNING),
  'fields that describe a problem': countRoles(DETAILING),
  'a goal or scope field': countRoles(['aim']),
  'labels that recur': ({ recurringLabels }) => Math.min(4, recurringLabels),

  'a long title': ({ words }) => Math.min(16, words.length),
  'a long first line': ({ line }) => Math.log2(1 + line.length),
  'a bold opening': matches(/^[^\p{L}*_]{0,12}(?:\*\*|__)/u),
  'a label before a colon or dash': matches(/^[^:：—–]{2,60}(?:[:：]\W{0,2}|\s[—–-])\s?\S/),
  'a closing colon': matches(/[:：]\W{0,2}$/),
  'a closing full stop': matches(/[.。]$/),
  'a question mark': matches(/[?？]\W{0,2}$/),
  'code in its first line': matches(/`/),
  'code at its start': matches(/^\W{0,3}`/),
  'an emoji': matches(/^\W{0,4}\p{Extended_Pictographic}/u),
  'a link at its start': matches(/^\W{0,3}\[[^\]]{2,200}\][([]|^<?https?:/),
  'nothing but a link': matches(/^\[[^\]]{1,200}\]\([^)]{0,300}\)$|^\[\[[^\]]{1,200}\]\]$|^<?https?:\S+$/),
  'a link to a heading': ({ node }) => node.candidate.headline.anchors.length > 0,
  'a measurement': matches(/\d\s?%|[<>≥≤]\s?\d|[:：]\W{0,4}\d+\b|^\W{0,3}\d+\s/),
  'a date at its start': matches(/^\W{0,3}(?:\d{4}-\d\d|\d\d?:\d\d)/),
  'a blank to fill in': matches(/\[[A-Z][a-z]+ [a-z ]+\](?![([])|YYYY|XXX|\{\{|<[a-z]+ [a-z ]+>|\.\.\.$/),
  'a lower-case start': ({ node }) => /^\p{Ll}/u.test(node.candidate.headline.title),
  'the verb of a task': startsWith(TASK_VERBS),
  'the verb of a routine': startsWith(ROUTINE_VERBS),
  'the opening of a sentence': startsWith(SENTENCE_OPENERS),
  'a verb in the past tense': ({ words }) => /..ed$/.test(words[0] ?? ''),
  'a closing verb in the past tense': ({ words }) => /..ed$|^pass(?:es|ing)?$/.test(words.at(-1) ?? ''),
  'words for a fault': ({ words }) => words.some((word) => FAULT_WORDS.has(word)),
  'the words of a rule': ({ words }) => words.some((word) => RULE_WORDS.has(word)),
  'no real title': ({ node }) => node.veto?.byUser === false,

  'a name for a list of work': isAbout('work'),
  'the name of a legend, guide or reference': isAbout('aside'),
  'the name of a summary or discussion': isAbout('commentary'),
  'the name of a general subject': ({ node }) => node.topic?.kind === 'subject' || node.topic?.kind === 'area',
  'a name that many sections have': ({ node }) => node.topic?.isGeneric,
  'the name of a phase or release': ({ node }) => node.topic?.isStage,
  'the name of a plan': ({ node }) => node.topic?.isPlan,
  'a status or priority as its name': ({ node }) => has(node.topic?.facts ?? [], 'status', 'priority'),
  'the name of a field': ({ node, context }) => node.topic !== null && roleOf(node.name, context) !== null,
  'a name that recurs': ({ isNameRecurring }) => isNameRecurring,

  'prose first': ({ node: { blocks } }) =>
    blocks[0]?.type === 'paragraph' && !/^\W{0,3}\*\*|[:：]\W{0,2}$/.test(blocks[0].lines[0]?.text ?? ''),
  'much prose': ({ node }) =>
    Math.log2(1 + node.blocks.reduce((sum, { type, start, end }) => sum + (type === 'paragraph' ? end - start : 0), 0)),
  'a list': ({ node }) =>
    node.children.some(({ kind }) => kind === 'bullets' || kind === 'checkboxes' || kind === 'nested'),
  'a table': hasBlock('table'),
  'a code block': hasBlock('code'),
  'nothing under it': ({ node }) => node.blocks.length === 0 && node.children.length === 0,
  subheadings: ({ node }) => node.children.some(({ kind }) => kind === 'headings'),
  'many candidates under it': ({ node }) => Math.min(8, node.children.length),

  'a fuller statement elsewhere': ({ repetition }) => repetition.ofFuller,
  'a briefer mention elsewhere': ({ repetition }) => repetition.ofBriefer,
  'the wording of something above': ({ repetition }) => repetition.ofEarlier,
  "another candidate's ID in its text": ({ repetition }) => repetition.cites,
};

const ancestorsOf = ({ parent }: CandidateNode): CandidateNode[] =>
  isNode(parent) ? [parent, ...ancestorsOf(parent)] : [];
const isUnder =
  (kind: Kind) =>
  ({ node }: TraitInput) =>
    ancestorsOf(node).some(({ topic, level }) => level !== 1 && topic?.kind === kind);
const stands =
  (standing: string) =>
  ({ node }: TraitInput) =>
    node.candidate.place.standing === standing;
const inherits =
  (...names: (keyof Values)[]) =>
  ({ node }: TraitInput) =>
    has(node.candidate.place.facts, ...names);

/** Where a node stands. These are the same for all its siblings of one kind. */
export const POSITION_TRAITS: Traits<TraitInput> = {
  'a deep heading level': ({ node }) => node.level,
  'many headings above it': ({ node }) => node.candidate.place.section.length,
  'a list entry above it': ({ node }) => node.kind === 'nested',
  'a quote around it': ({ node }) => node.isQuoted,
  'nothing but fields': ({ node }) => node.isRecord,
  'a line that introduces it': ({ node }) => node.intro !== '' && (/[:：]\W{0,2}$/.test(node.intro) ? 2 : 1),
  'a section that lists work': stands('work'),
  'a section that may list work': stands('hinted'),
  'a section that discusses the work': stands('commentary'),
  'no section above it': stands('preamble'),
  'a legend, guide or reference above it': isUnder('aside'),
  'a summary or discussion above it': isUnder('commentary'),
  'a heading for work above it': isUnder('work'),
  'a phase or release above it': ({ node }) => node.candidate.place.isStaged,
  'a plan above it': ({ node }) => node.candidate.place.isPlanned,
  'a status from its section': inherits('status'),
  'a section of finished work': ({ node }) => isFinished(factsNamed(node.candidate.place.facts, 'status')[0]?.value),
  'a priority from its section': inherits('priority'),
  'a target from its section': inherits('target', 'milestone'),
  'an ID or status above it': ({ node }) =>
    ancestorsOf(node).some(
      ({ candidate, level }) =>
        level !== 1 && (has(candidate.facts, 'id') || candidate.fields.some(({ role }) => TRACKING.includes(role))),
    ),
};

type TableTraitInput = Columns & { context: Context };

const hasColumn =
  (...roles: Role[]) =>
  ({ all }: TableTraitInput) =>
    all.some(({ role }) => role && roles.includes(role));
const isTitledBy =
  (role: Role | null) =>
  ({ title }: TableTraitInput) =>
    title?.role === role;

/** What the columns say of a table's rows. */
export const TABLE_TRAITS: Traits<TableTraitInput> = {
  'the fields of its heading': ({ areFields }) => areFields,
  'many columns': ({ all }) => Math.min(8, all.length),
  'an ID column': hasColumn('id'),
  'a column of row numbers': hasColumn('number'),
  'a status column': hasColumn('status', 'closed', 'resolution'),
  'a priority column': hasColumn('priority', 'severity'),
  'an owner column': hasColumn('owner'),
  'an effort column': hasColumn('effort'),
  'a column of target dates': ({ all, context }) =>
    all.some(({ role, sample }) => role === 'target' && sample.some((cell) => findDate(bare(cell), context.calendar))),
  'columns that track work': ({ all }) =>
    all.filter(({ role }) => role === 'id' || TRACKING.includes(role) || PLANNING.includes(role)).length,
  'known words in its status column': ({ all, context }) =>
    share(all.find(({ role }) => role === 'status')?.sample ?? [], (cell) => statusOf(bare(cell), context)),
  'a column that counts or defines': hasColumn('tally'),
  'a column of figures': ({ all }) =>
    all
      .slice(1)
      .some(
        ({ role, sample }) =>
          (role === null || role === 'tally') && share(sample, ({ text }) => /^\W*\d/.test(text)) > 0.5,
      ),
  'the first column of a legend': ({ all: [first] }) =>
    ['status', 'priority', 'severity', 'effort', 'tally'].includes(first?.role ?? '') &&
    new Set(first?.sample.map(({ text }) => text)).size === first?.sample.length,
  'a title column': isTitledBy('title'),
  'a description as its title': isTitledBy('description'),
  'an unknown column as its title': isTitledBy(null),
};
