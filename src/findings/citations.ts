import { posix } from 'node:path';
import type { Item } from '../model/item.js';

/** A file that an item names. */
export interface Citation {
  /** As written, less any line number. */
  path: string;
  /** Where it may be, from the repository's root. Each is tried only if its `parent` exists. */
  locations: { path: string; parent: string }[];
  /** `planned`: the item means to create it. `absent`: it says that the file is gone. `line`: it cites a line of it. */
  claim: 'planned' | 'absent' | 'exists' | 'line';
}

const FENCED = /^[ \t>]*(```|~~~)[\s\S]*?(?:^[ \t>]*\1|$(?![\s\S]))/gm;
const LINK = /\[[^[\]]*\]\(<?([^\s()<>]+)>?(?: "[^"]*")?\)/g;
const FILE = /^(?:\.\/)?((?:[\w.@-]+\/)+[\w.-]+\.[a-z][a-z\d]{0,9})(?:[:#][\w:#–-]*)?\.?$/i;
const LINE_NUMBER = /(?::|#L)\d/;
/** A line break in the middle of a sentence. */
const WRAP = /\n(?<=[\p{L},]\n)(?<!^#.*\n)[ \t]*(?=[\p{Ll}`[])/gmu;
const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s/;

/** Verbs that bring a file into being, wherever they stand. */
const CREATING =
  /\b(?:add(?:ing)?|creat(?:e|ed|ing)|new|writ(?:e|ing)|generat(?:e|ing)|introduc(?:e|ing)|implement(?:ing)?|extract(?:ing)?|split(?:ting)?|scaffold|propos(?:ed|al)|planned|deferred|future|deliverables?|tbd|yet|to be|will|would|should|must|needs?|e\.g)\b|→|->|创建|新建|新增|作成|追加|생성|추가|созда|добав|erstell|anlegen|\b(?:crear|criar|créer|ajouter|añadir|agregar|adicionar)\b/i;
/** Words that do so only as an order, at the start of a sentence: "Build …", but not "The build …". */
const ORDER =
  /(?:^|[.:;] |\b(?:and|then|to) )[\W\d]{0,8}(?:author|build|capture|commit|consolidate|convert|copy|define|describe|document|draft|establish|export|factor|make|merge|migrate|move|output|place|port|produce|provide|publish|pull|put|record|rename|replace|save|set up|ship|start|store)\b/i;
const REMEDY =
  /^\W*(?:(?:suggested|recommended|proposed) )?(?:next|fix|solution|plan|recommendation|remediation|action|approach|goal|outcome|to-?do)(?: steps?)?\W*(?::|$)|^\W*\[[ x]\]/i;
const ABSENT = /\b(?:(?:move|rename)d?|removed|deleted|missing|lack(?:s|ing)?|without|no|not)\b|n't\b|~~/i;
const PRESENT = /\b(?:is|are|has|have|see|uses|currently|today|still)\b/i;

const isPlan = (prose: string): boolean => [CREATING, ORDER, REMEDY].some((pattern) => pattern.test(prose));

const isInside = (path: string): boolean => !/^\.\.?(?:\/|$)/.test(path);

function linkedFile(target: string, document: string): Omit<Citation, 'claim'> | null {
  const path = target.replace(/[#?].*/, '').replaceAll('%20', ' ');
  if (path === '' || /^\/\/|[:%]/.test(path)) return null;
  const resolved = posix.join(path.startsWith('/') ? '.' : posix.dirname(document), path).replace(/\/$/, '');
  if (!isInside(resolved) || !isInside(document)) return null;
  // Authors also write links from the root, which are broken but cite a file that is there.
  const places = [resolved, posix.join('.', path)].filter(isInside);
  return { path, locations: places.map((place) => ({ path: place, parent: document })) };
}

/** A path in prose may start anywhere: in a package, another repository, a URL. Its first folder must be one of ours. */
function mentionedFile(word: string, document: string): Omit<Citation, 'claim'> | null {
  const path = FILE.exec(word)?.[1];
  if (!path || path.includes('..')) return null;
  const top = path.slice(0, path.indexOf('/'));
  const bases = ['.', posix.dirname(document)];
  const locations = bases.map((base) => ({ path: posix.join(base, path), parent: posix.join(base, top) }));
  return { path, locations: locations.filter((location) => isInside(location.path)) };
}

/** `inPlan` is true for a line under a lead-in such as "New files:", and `titleIsPlan` under "Write a runbook". */
function citationsIn(line: string, document: string, { inPlan = false, titleIsPlan = false }): Citation[] {
  if (!/\/|\]\(/.test(line)) return [];
  const words = line.replace(LINK, ' ').split(/[\s`",;()|]+|\B'|'\B|\*\*(?![/.])/);
  const prose = words.filter((word) => !word.includes('/')).join(' ');
  const plans = inPlan || isPlan(prose) || (titleIsPlan && !PRESENT.test(prose));
  const claim = plans ? 'planned' : ABSENT.test(prose) ? 'absent' : 'exists';
  const links = [...line.matchAll(LINK)].flatMap(({ 1: target = '', index }): Citation | [] => {
    const file = linkedFile(target, document);
    const isReference = /\b(?:see|per)(?: \w+)?:? $/i.test(line.slice(Math.max(0, index - 20), index));
    return file ? { ...file, claim: plans && !isReference ? 'planned' : 'exists' } : [];
  });
  const mentions = words.flatMap((word): Citation | [] => {
    const file = mentionedFile(word, document);
    return file ? { ...file, claim: LINE_NUMBER.test(word) && !ABSENT.test(prose) ? 'line' : claim } : [];
  });
  return [...links, ...mentions];
}

/** Every file that an item names, with what it claims of each. */
export function citationsOf({ title, body, fields, exitCriteria, path }: Item): Citation[] {
  const titleIsPlan = isPlan(title);
  const under = { heading: false, leadIn: false };
  const inBody = body
    .replace(FENCED, '')
    .replace(WRAP, ' ')
    .split('\n')
    .flatMap((line) => {
      if (line.startsWith('#')) under.heading = isPlan(line);
      const citations = citationsIn(line, path, { inPlan: under.heading || under.leadIn, titleIsPlan });
      if (/(?::\**|^\*\*[^*]+\*\*)\s*$/.test(line)) under.leadIn = isPlan(line);
      else if (line.trim() !== '' && !LIST_ITEM.test(line)) under.leadIn = false;
      return citations;
    });
  return [
    ...citationsIn(title, path, {}),
    ...inBody,
    ...Object.entries(fields).flatMap((field) => citationsIn(field.join(': '), path, { titleIsPlan })),
    ...exitCriteria.flatMap((criterion) => citationsIn(criterion, path, { inPlan: true })),
  ];
}
