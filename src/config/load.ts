import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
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
import { InputError, messageOf } from '../model/errors.js';
import { decodeText } from '../model/text.js';
import { countOf, figure } from '../model/words.js';
import { type Config, configOf } from './config.js';
import { contradictionsIn } from './contradictions.js';
import { deadFiltersIn } from './dead-filters.js';
import { withDefaults } from './defaults.js';
import { type Problem, problemsOf, wording } from './problems.js';
import { configFile } from './schema.js';

export const DEFAULT_FILE = 'debtsync.yaml';
const PROBLEMS_SHOWN = 5;
const MOST_VALUES = 1_000_000;

const nameOf = (path: Problem['path']): string =>
  path.map((step, at) => (typeof step === 'number' ? `[${step}]` : `${at > 0 ? '.' : ''}${String(step)}`)).join('');

/** Where the option is written, or else the nearest thing that contains it. */
function offsetOf(yaml: Document, path: Problem['path']): number {
  if (path.length === 0) return 0;
  const parent = yaml.getIn(path.slice(0, -1), true);
  const pair = isMap(parent) && parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1));
  const node = pair ? pair.key : yaml.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(yaml, path.slice(0, -1));
}

function describe({ path, message }: Problem, yaml: Document): { offset: number; text: string } {
  const inherited = ['defaults', ...path.slice(2)];
  const isInherited = path[0] === 'projects' && path.length > 2 && !yaml.hasIn(path) && yaml.hasIn(inherited);
  const written = isInherited ? inherited : path;
  const joint = /^[a-z]/.test(message) ? ' ' : ' is not valid. ';
  return { offset: offsetOf(yaml, written), text: `${nameOf(written) || 'the file'}${joint}${message}` };
}

/** Text pasted from a web page has no-break spaces where YAML needs plain ones. Every offset stays as it was. */
const withPlainSpacing = (text: string): string =>
  text.replace(/\r(?!\n)/g, '\n').replace(/(?:^|(?<=[:,-]))[ \u00a0]+/gm, (spaces) => ' '.repeat(spaces.length));

export function parseConfig(text: string, file: string, cwd = '.'): Config {
  const lineCounter = new LineCounter();
  const place = (offset: number) => `${file}:${Math.max(1, lineCounter.linePos(offset).line)}`;
  const yaml = parseDocument(withPlainSpacing(text), { lineCounter, prettyErrors: false, merge: true });
  const [broken] = yaml.errors;
  if (broken) {
    if (text.trimStart().startsWith('```'))
      throw new InputError(`${file}:1: this is not valid YAML. Take out the \`\`\` lines around it.`);
    const hint = /[@*!]/.test(text[broken.pos[0]] ?? '') ? ' Put the value in quotes.' : '';
    throw new InputError(`${place(broken.pos[0])}: this is not valid YAML. ${broken.message}.${hint}`);
  }

  const parsed = configFile.safeParse(withDefaults(valueOf(yaml, file)), { error: wording });
  const problems = parsed.success
    ? [...contradictionsIn(parsed.data), ...deadFiltersIn(parsed.data)]
    : problemsOf(parsed.error);
  if (parsed.success && problems.length === 0) return configOf(parsed.data, file, cwd);
  const described = problems.map((problem) => describe(problem, yaml));
  const lines = [...new Set(described.map(({ offset, text }) => `${place(offset)}: ${text}`))];
  const rest = lines.splice(PROBLEMS_SHOWN);
  throw new InputError([...lines, ...(rest.length > 0 ? [`… and ${countOf(rest.length, 'other')}.`] : [])].join('\n'));
}

/** How many values the node holds once its aliases are written out. An alias of a node around it never ends. */
function expandedSize(node: unknown, anchors = new Map<string, number>()): number {
  if (isAlias(node)) return anchors.get(node.source) ?? 1;
  if (isPair(node)) return expandedSize(node.key, anchors) + expandedSize(node.value, anchors);
  const anchor = isNode(node) ? node.anchor : undefined;
  if (anchor) anchors.set(anchor, Infinity);
  const members: unknown[] = isCollection(node) ? node.items : [];
  const size = members.reduce<number>((sum, member) => sum + expandedSize(member, anchors), 1);
  if (anchor) anchors.set(anchor, size);
  return size;
}

function valueOf(yaml: Document, file: string): unknown {
  if (expandedSize(yaml.contents) > MOST_VALUES) {
    throw new InputError(
      `${file}: its aliases (*name) expand to more than ${figure(MOST_VALUES)} values. Look for an anchor that is used within itself, or for anchors that repeat one another.`,
    );
  }
  try {
    // The library's own limit counts how often an anchor is used, and a large configuration may use one often.
    return yaml.toJS({ maxAliasCount: -1 }) ?? {};
  } catch (error) {
    throw new InputError(`${file}: ${messageOf(error)}. A value that starts with * needs quotes.`);
  }
}

/** The nearest configuration above the working folder, within its checkout. */
function fileAbove(cwd: string, folder = '.'): string | null {
  const here = resolve(cwd, folder);
  if (existsSync(join(here, '.git')) || dirname(here) === here) return null;
  const file = join(folder, '..', DEFAULT_FILE);
  return existsSync(resolve(cwd, file)) ? file : fileAbove(cwd, dirname(file));
}

/** In a subfolder, the configuration above is usually what was meant, and `init` would make a second project. */
function missing(file: string, cwd: string): InputError {
  const above = file === DEFAULT_FILE ? fileAbove(cwd) : null;
  const advice = above ? `Go to its folder, or add --config ${above}.` : 'Run "debtsync init" to write one.';
  return new InputError(`${file} does not exist${above ? ` here, but ${above} does` : ''}. ${advice}`);
}

export async function loadConfig(file = DEFAULT_FILE, cwd = '.'): Promise<Config> {
  const bytes = await readFile(resolve(cwd, file)).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') throw missing(file, cwd);
    throw new InputError(`${file} cannot be read: ${error.code === 'EISDIR' ? 'it is a folder' : error.message}.`);
  });
  return parseConfig(decodeText(bytes).text, file, cwd);
}
