import { posix } from 'node:path';
import type { Item } from '../model/item.js';

export interface Citation {
  /** As written, less any line number. */
  path: string;
  /** Where it may be, from the repository's root; and a path whose presence shows that this is the place to look. */
  readings: { path: string; witness: string }[];
}

const FENCED = /^[ \t>]*(```|~~~)[\s\S]*?(?:^[ \t>]*\1|$(?![\s\S]))/gm;
const LINK = /\[[^[\]]*\]\(<?([^\s()<>]+)>?(?: "[^"]*")?\)/g;
const FILE = /^(?:\.\/)?((?:[\w.@-]+\/)+[\w.-]+\.[a-z][a-z\d]{0,9})(?:[:#][\w:#–-]*)?\.?$/i;

/** Such a line names a file that is yet to be written, or whose absence is the very point. */
const ABSENT_ON_PURPOSE =
  /\b(?:add(?:ing)?|creat(?:e|ing)|new|write|generate|introduce|implement|extract|split|(?:move|rename)d?|removed|deleted|missing|no|not|proposed|planned|deferred|e\.g)\b|→|->|^\W*\[[ x]\]|~~/i;

const CREATES_IN_OTHER_LANGUAGES =
  /创建|新建|新增|作成|追加|생성|추가|созда|добав|erstell|\b(?:crear|criar|créer|ajouter)\b/i;
/** A remedy names the files that there will be. */
const REMEDY = /^\W*(?:next|fix|solution|plan|proposal|recommendation|remediation|action)(?: steps?)?\W*:/i;

const mayBeAbsent = (prose: string): boolean =>
  [ABSENT_ON_PURPOSE, CREATES_IN_OTHER_LANGUAGES].some((pattern) => pattern.test(prose));

const isInside = (path: string): boolean => !/^\.\.?(?:\/|$)/.test(path);

function linked(target: string, document: string): Citation[] {
  const path = target.replace(/[#?].*/, '').replaceAll('%20', ' ');
  if (path === '' || /^\/\/|[:%]/.test(path)) return [];
  const resolved = posix.join(path.startsWith('/') ? '.' : posix.dirname(document), path).replace(/\/$/, '');
  if (!isInside(resolved) || !isInside(document)) return [];
  // Authors also write links from the root, which are broken but cite a file that is there.
  const places = [resolved, posix.join('.', path)].filter(isInside);
  return [{ path, readings: places.map((place) => ({ path: place, witness: document })) }];
}

/** A path in prose may start anywhere: in a package, another repository, a URL. Its first folder must be one of ours. */
function mentioned(word: string, document: string): Citation[] {
  const path = FILE.exec(word)?.[1];
  if (!path || path.includes('..')) return [];
  const top = path.slice(0, path.indexOf('/'));
  const bases = ['.', posix.dirname(document)];
  const readings = bases.map((base) => ({ path: posix.join(base, path), witness: posix.join(base, top) }));
  return [{ path, readings: readings.filter((reading) => isInside(reading.path)) }];
}

/** The files that an item speaks of as being there. Exit criteria describe the future, so they are left out. */
export function citationsOf({ title, body, fields, path }: Item): Citation[] {
  const lines = [title, ...body.replace(FENCED, '').split('\n'), ...Object.entries(fields).map((f) => f.join(': '))];
  const citations = lines.flatMap((line) => {
    const links = [...line.matchAll(LINK)].flatMap(([, target = '']) => linked(target, path));
    if (!line.includes('/')) return links;
    const words = line.replace(LINK, ' ').split(/[\s`'",;()|]+|\*\*(?![/.])/);
    if (REMEDY.test(line) || mayBeAbsent(words.filter((word) => !word.includes('/')).join(' '))) return links;
    return [...links, ...words.flatMap((word) => mentioned(word, path))];
  });
  return [...new Map(citations.map((citation) => [citation.path, citation])).values()];
}
