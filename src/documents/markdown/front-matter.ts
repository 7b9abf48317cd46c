import type { Page } from './page.js';

const KEY = /^["']?([\p{L}_][\p{L}\p{N}_ -]{0,60})["']?\s?[:=](.*)$/u;
const LONGEST = 500;

/** The top-level values of YAML or TOML front matter, as written, and the line after it. */
export function readFrontMatter(page: Page): { values: [name: string, value: string][]; nextLine: number } {
  let first = 1;
  while (first < page.lineCount && page.line(first).text === '') first++;
  const fence = page.line(first).text;
  const values: [string, string][] = [];
  for (let line = first + 1; /^(?:---|\+\+\+)$/.test(fence) && line <= Math.min(page.lineCount, LONGEST); line++) {
    const { text } = page.line(line);
    if (text === fence || text === '...') return { values, nextLine: line + 1 };
    const [, name, value = ''] = KEY.exec(text) ?? [];
    if (name) values.push([name, value.trim().replace(/^["']|["']$/g, '')]);
    // A document may also open with a rule, and have its items under that.
    else if (/^(?:[-*+] \[.\] |\|)/.test(text) || (values.length === 0 && /^[^#]|^##/.test(text))) break;
  }
  return { values: [], nextLine: 1 };
}
