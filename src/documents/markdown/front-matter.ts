import { isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml';
import type { Page } from './page.js';
import { part, type Range, type Span, spanAt, trimmed } from './span.js';

/** One top-level key of the front matter. */
export interface FrontMatterField {
  name: string;
  /** The value as text, or each member of a list. Empty for a null or a nested map. */
  values: string[];
  isList: boolean;
  /** The value as written, less the quotes around it. This is what an edit replaces. */
  at: Span;
  /** From the key to the end of the value. */
  whole: Range;
}

export interface FrontMatter {
  fields: FrontMatterField[];
  /** Each field's name, with its values joined by commas. */
  values: [name: string, value: string][];
  /** The first line after the front matter. */
  nextLine: number;
}

const KEY = /^["']?([\p{L}_][\p{L}\p{N}_ -]{0,60}?)["']?\s?[:=]/u;
const LONGEST = { lines: 500, characters: 100_000 };
const NULL = /^(?:null|~|)$/i;

const unquoted = (span: Span): Span => (/^(["']).*\1$/s.test(span.text) ? part(span, 1, -1) : span);

/** Null if it is not valid YAML. Every value stays text, so that `id: 007` and `milestone: 1.10` keep their zeros. */
function yamlFields(source: Span): FrontMatterField[] | null {
  if (source.text.length > LONGEST.characters) return null;
  const yaml = parseDocument(source.text, { schema: 'failsafe', uniqueKeys: false });
  if (yaml.errors.length > 0 || !isMap(yaml.contents)) return null;
  return yaml.contents.items.flatMap(({ key, value }) => {
    if (!isScalar(key) || !isNode(value)) return [];
    const written = trimmed(part(source, value.range[0], value.range[1]));
    const members = isSeq(value) ? value.items : [value];
    return {
      name: String(key.value),
      values: members
        .flatMap((each) => (isScalar(each) ? String(each.value).trim() : []))
        .filter((each) => !NULL.test(each)),
      isList: isSeq(value),
      at: unquoted(written),
      whole: { start: source.start + key.range[0], end: written.end },
    };
  });
}

/** For TOML, and for YAML that only its author's eye has checked, such as `owner: @ana` or `title: Fix: the cache`. */
function lineField(line: Span): FrontMatterField[] {
  const [key, name] = KEY.exec(line.text) ?? [];
  if (!key || !name) return [];
  const at = unquoted(trimmed(part(line, key.length)));
  const isList = /^\[[^[\]]*\]$/.test(at.text);
  const members = isList ? at.text.slice(1, -1).split(',') : [at.text];
  const values = members.map((each) => unquoted(spanAt(0, each.trim())).text).filter((each) => !NULL.test(each));
  return [{ name, values, isList, at, whole: { start: line.start, end: line.end } }];
}

/** Each key with the lines under it is read by itself, so that one broken value spoils no other. */
function fieldsOf(lines: readonly Span[], page: Page, isYaml: boolean): FrontMatterField[] {
  const keys = lines.filter(({ text }) => KEY.test(text));
  return keys.flatMap((line, at) => {
    const end = keys[at + 1]?.start ?? lines.at(-1)?.end ?? line.end;
    return (isYaml ? yamlFields(page.span({ start: line.start, end })) : null) ?? lineField(line);
  });
}

/** YAML between `---`, or TOML between `+++`. */
export function readFrontMatter(page: Page): FrontMatter {
  let first = 1;
  while (first < page.lineCount && page.line(first).text === '') first++;
  const fence = page.line(first).text;
  const lines: Span[] = [];
  let hasKey = false;
  for (let at = first + 1; /^(?:---|\+\+\+)$/.test(fence) && at <= Math.min(page.lineCount, LONGEST.lines); at++) {
    const line = page.line(at);
    if (line.text === fence || line.text === '...') {
      const fields = fieldsOf(lines, page, fence === '---');
      return { fields, values: fields.map(({ name, values }) => [name, values.join(', ')]), nextLine: at + 1 };
    }
    hasKey ||= KEY.test(line.text);
    // A document may also open with a rule, and have its items under that.
    if (/^(?:[-*+] \[.\] |\|)/.test(line.text) || (!hasKey && /^[^#]|^##/.test(line.text))) break;
    lines.push(line);
  }
  return { fields: [], values: [], nextLine: 1 };
}
