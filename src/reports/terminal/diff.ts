import { structuredPatch } from 'diff';
import type { SourceFile } from '../../model/source.js';
import { clean, type Style } from './style.js';

const CONTEXT_LINES = 2;

function textOf({ bytes }: SourceFile): string {
  const mark = `${bytes[0]} ${bytes[1]}`;
  return new TextDecoder({ '255 254': 'utf-16le', '254 255': 'utf-16be' }[mark] ?? 'utf-8').decode(bytes);
}

/** A unified diff for a person to read. */
export function renderDiff(before: SourceFile, after: SourceFile, style: Style): string {
  const { hunks } = structuredPatch('', '', textOf(before), textOf(after), '', '', { context: CONTEXT_LINES });
  const paint = (line: string) =>
    line.startsWith('+') ? style.green(line) : line.startsWith('-') ? style.red(line) : line;
  const body = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    style.cyan(`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`),
    ...lines.map((line) => paint(clean(line.replace(/\r$/, '')))),
  ]);
  return [style.bold(`--- a/${clean(before.path)}`), style.bold(`+++ b/${clean(after.path)}`), ...body].join('\n');
}
