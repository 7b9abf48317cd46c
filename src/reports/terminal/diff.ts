import { structuredPatch } from 'diff';
import type { SourceFile } from '../../model/source.js';
import { decodeText } from '../../model/text.js';
import { clean, type Style } from './style.js';

const CONTEXT_LINES = 2;

const textOf = ({ bytes }: SourceFile): string => decodeText(bytes).text.replace(/\r\n?/g, '\n');

/** A unified diff for a person to read. */
export function renderDiff(before: SourceFile | null, after: SourceFile, style: Style): string {
  const { hunks } = structuredPatch('', '', before ? textOf(before) : '', textOf(after), '', '', {
    context: CONTEXT_LINES,
  });
  const paint = (line: string) =>
    line.startsWith('+') ? style.green(line) : line.startsWith('-') ? style.red(line) : line;
  const body = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    style.cyan(`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`),
    ...lines.map((line) => paint(clean(line))),
  ]);
  return [
    style.bold(before ? `--- a/${clean(before.path)}` : '--- /dev/null'),
    style.bold(`+++ b/${clean(after.path)}`),
    ...body,
  ].join('\n');
}
