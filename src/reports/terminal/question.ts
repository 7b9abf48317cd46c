import type { Choice, Question } from '../../model/document.js';
import { figure } from '../../model/words.js';
import { alignRows, clean, type Style, truncate } from './style.js';

const EXAMPLE_INDENT = '      ';
const WIDEST_EXAMPLE = 110;

function exampleLines({ examples, lines }: Choice, style: Style): string[] {
  const digits = String(examples.at(-1)?.line).length;
  const room = Math.min(style.columns, WIDEST_EXAMPLE) - EXAMPLE_INDENT.length - digits - 3;
  // Choices often start with the same lines, so the others are given by number.
  const rest = lines.slice(examples.length);
  const more = `… and ${figure(rest.length)} more: ${rest.length > 1 ? 'lines' : 'line'} ${rest.slice(0, room).join(', ')}`;
  return [
    ...examples.map(({ line, text }) => `${style.dim(String(line).padStart(digits))}  ${truncate(clean(text), room)}`),
    ...(rest.length > 0 ? [style.dim(truncate(more, room))] : []),
  ].map((line) => EXAMPLE_INDENT + line);
}

/** A question, and under each choice the lines that it would take. `keyOf` is what a person types to choose it. */
export function renderQuestion(
  { text, choices, guess }: Question,
  keyOf: (choice: Choice, index: number) => string,
  style: Style,
): string {
  return [
    ...alignRows([[clean(text)]], { columns: style.columns }),
    ...choices.flatMap((choice, index) => [
      `  ${style.cyan(keyOf(choice, index))}  ${clean(choice.text)}${choice.id === guess ? style.green(' (best guess)') : ''}`,
      ...exampleLines(choice, style),
    ]),
  ].join('\n');
}
