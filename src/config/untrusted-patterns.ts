import type { Problem } from './problems.js';
import type { ProjectEntry } from './schema.js';

const LONGEST_PATTERN = 300;
const MOST_PATTERNS = 500;
const MOST_GLOBS = 50;

const countIn = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** A glob becomes a regular expression. Groups that repeat or branch, and many wildcards, can make that run for hours. */
function isCostly(pattern: string): boolean {
  if (/[|\\]/.test(pattern) || (/[()[\]]/.test(pattern) && /[*?+{]|[!@]\(/.test(pattern))) return true;
  if (/[{}]/.test(pattern.replace(/\{[\w .-]*(?:,[\w .-]*){1,9}\}(?!\+)/, '')) || /\{.*\.\./.test(pattern)) return true;
  const isCrowded = pattern.split('/').some((name) => countIn(name, /\*+/g) > 2);
  return isCrowded || countIn(pattern, /\*+/g) > 4 || countIn(pattern, /\*{2,}/g) > 2;
}

/** Why a repository may not use this pattern, or null if it may. */
export function objectionTo(pattern: string): string | null {
  if (pattern.length > LONGEST_PATTERN) return `must be at most ${LONGEST_PATTERN} characters long.`;
  const path = pattern.replace(/^!/, '');
  if (/^(?:\/|[a-z]+:\/)/i.test(path) || path.split(/[/{,}]/).includes('..'))
    return "must be a path within this repository, from the repository's root.";
  return isCostly(path)
    ? 'is too complex a glob. Use up to four wildcards, two in one name, and one {a,b}; or list the files.'
    : null;
}

export function patternProblems(documents: ProjectEntry['documents']): Problem[] {
  const patterns = documents.map((document) => (typeof document === 'string' ? document : document.path));
  if (patterns.length > MOST_PATTERNS || patterns.filter((each) => /^!|[*?{]/.test(each)).length > MOST_GLOBS) {
    const message = `may have ${MOST_PATTERNS} entries, of which ${MOST_GLOBS} globs or exclusions. Name folders instead.`;
    return [{ path: ['documents'], message }];
  }
  return patterns.flatMap((pattern, at) => {
    const message = objectionTo(pattern);
    return message === null ? [] : { path: ['documents', at], message };
  });
}
