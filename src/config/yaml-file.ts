import {
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  LineCounter,
  parseDocument,
} from 'yaml';
import { messageOf } from '../model/errors.js';
import { figure } from '../model/words.js';
import { ConfigError, type Mistake } from './config-error.js';
import type { Problem } from './problems.js';

const nameOf = (path: Problem['path']): string =>
  path.map((step, at) => (typeof step === 'number' ? `[${step}]` : `${at > 0 ? '.' : ''}${String(step)}`)).join('');

/** Text pasted from a web page has no-break spaces where YAML needs plain ones. Every offset stays as it was. */
const withPlainSpacing = (text: string): string =>
  text.replace(/\r(?!\n)/g, '\n').replace(/(?:^|(?<=[:,-]))[ \u00a0]+/gm, (spaces) => ' '.repeat(spaces.length));

/** Long text counts as one value for every so many characters. */
const CHARACTERS_PER_VALUE = 100;

/** How many values the node holds once its aliases are written out. An alias of a node around it never ends. */
function expandedSize(node: unknown, anchors = new Map<string, number>()): number {
  if (isAlias(node)) return anchors.get(node.source) ?? 1;
  if (isPair(node)) return expandedSize(node.key, anchors) + expandedSize(node.value, anchors);
  const anchor = isNode(node) ? node.anchor : undefined;
  if (anchor) anchors.set(anchor, Infinity);
  const members: unknown[] = isCollection(node) ? node.items : [];
  const own = 1 + (isScalar(node) ? Math.floor((node.source?.length ?? 0) / CHARACTERS_PER_VALUE) : 0);
  const size = members.reduce<number>((sum, member) => sum + expandedSize(member, anchors), own);
  if (anchor) anchors.set(anchor, size);
  return size;
}

/** A configuration file as YAML gives it, which knows the line of each option. It throws unless the text is YAML. */
export class YamlFile {
  readonly value: unknown;
  readonly #file: string;
  readonly #lines = new LineCounter();
  readonly #yaml: Document;

  constructor(text: string, file: string, mostValues = 1_000_000) {
    this.#file = file;
    const options = { lineCounter: this.#lines, prettyErrors: false, merge: true, logLevel: 'error' } as const;
    this.#yaml = parseDocument(withPlainSpacing(text), options);
    const [broken] = this.#yaml.errors;
    if (broken) {
      if (text.trimStart().startsWith('```'))
        throw this.#errorAt(0, 'this is not valid YAML. Take out the ``` lines around it.');
      const hint = /[@*!]/.test(text[broken.pos[0]] ?? '') ? ' Put the value in quotes.' : '';
      throw this.#errorAt(broken.pos[0], `this is not valid YAML. ${broken.message}.${hint}`);
    }
    if (expandedSize(this.#yaml.contents) > mostValues) {
      const advice = 'Look for an anchor that is used within itself, or for anchors that repeat one another.';
      throw this.#errorAt(0, `its aliases (*name) expand to more than ${figure(mostValues)} values. ${advice}`);
    }
    try {
      // The library's own limit counts how often an anchor is used, and a large configuration may use one often.
      this.value = this.#yaml.toJS({ maxAliasCount: -1 }) ?? {};
    } catch (error) {
      const alias = Math.max(0, text.search(/(?<=[\s[,])\*/));
      throw this.#errorAt(alias, `${messageOf(error)}. A value that starts with * needs quotes.`);
    }
  }

  /** An option that a project inherits is placed where `defaults` has it. */
  locate({ path, message }: Problem): Mistake {
    const inherited = ['defaults', ...path.slice(2)];
    const isInherited =
      path[0] === 'projects' && path.length > 2 && !this.#yaml.hasIn(path) && this.#yaml.hasIn(inherited);
    const written = isInherited ? inherited : path;
    const joint = /^[a-z]/.test(message) ? ' ' : ' is not valid. ';
    return {
      line: this.#lineOf(this.#offsetOf(written)),
      message: `${nameOf(written) || 'the file'}${joint}${message}`,
    };
  }

  errorFor(problems: readonly Problem[]): ConfigError {
    const mistakes = problems.map((problem) => this.locate(problem));
    return new ConfigError(this.#file, mistakes);
  }

  /** Where the option is written, or else the nearest thing that contains it. */
  #offsetOf(path: Problem['path']): number {
    if (path.length === 0) return 0;
    const parent = this.#yaml.getIn(path.slice(0, -1), true);
    const pair = isMap(parent) && parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1));
    const node = pair ? pair.key : this.#yaml.getIn(path, true);
    return isNode(node) && node.range ? node.range[0] : this.#offsetOf(path.slice(0, -1));
  }

  #lineOf(offset: number): number {
    return Math.max(1, this.#lines.linePos(offset).line);
  }

  #errorAt(offset: number, message: string): ConfigError {
    return new ConfigError(this.#file, [{ line: this.#lineOf(offset), message }]);
  }
}
