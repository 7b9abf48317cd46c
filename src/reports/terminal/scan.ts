import type { Document } from '../../model/document.js';
import { type Item, isFinished, type Status } from '../../model/item.js';
import { countOf, figure } from '../../model/words.js';
import { clean } from '../wording.js';
import { alignRows, type Style } from './style.js';

export interface ScannedDocument extends Document {
  explanation?: {
    taken: {
      key: string;
      reason: string;
      origins: { field: string; line: number; form: string; text: string }[];
      repeats: { line: number; tie: string }[];
    }[];
    passed: { line: number; lastLine: number; text: string; reason: string }[];
  };
}

const COLORS: Record<Status, keyof Omit<Style, 'columns'>> = {
  open: 'cyan',
  in_progress: 'yellow',
  blocked: 'red',
  done: 'green',
  dropped: 'dim',
};

const FORMS: Record<string, string> = {
  box: 'its checkbox',
  field: 'a field',
  column: 'a column',
  tag: 'its own line',
  strike: 'strikethrough',
  implied: 'what a field implies',
  note: 'a progress note',
  section: 'its section',
  path: 'its path',
};

const cellsOf = (item: Item, style: Style): string[] => [
  style.dim(String(item.line)) + (item.sure ? '' : style.yellow('?')),
  style[COLORS[item.status]](item.status.replace('_', ' ')),
  item.priority ?? '',
  item.target ?? '',
  clean(item.owners.join(', ')),
  clean(item.id ?? ''),
  (isFinished(item.status) ? style.dim : String)(clean(item.title)),
];

function explained(
  { items, explanation }: ScannedDocument & Required<Pick<ScannedDocument, 'explanation'>>,
  style: Style,
): string[] {
  const layout = { indent: '    ', columns: style.columns };
  const byKey = new Map(explanation.taken.map((taken) => [taken.key, taken]));
  const taken = items.flatMap((item) => {
    const { reason = '', origins = [], repeats = [] } = byKey.get(item.key) ?? {};
    const shown = (field: string, text: string) => {
      const value = item[field as keyof Item];
      if (field === 'exitCriteria') return figure(item.exitCriteria.length);
      if (field === 'dependsOn')
        return (
          [
            ...item.dependsOn.map((key) => key.replace(`${item.path}#`, '')),
            ...item.unknownDependencies.map((name) => `${name} (unknown)`),
          ].join(', ') || text
        );
      return typeof value === 'string'
        ? value
        : field === 'owners'
          ? item.owners.join(', ')
          : (item.issue?.ref ?? text);
    };
    const rows = [
      ['taken as', reason],
      ...(origins.some(({ field }) => field === 'status')
        ? []
        : [['status', `open ${style.dim('as nothing says otherwise')}`]]),
      ...origins.map(({ field, line, form, text }) => [
        field,
        `${clean(shown(field, text))} ${style.dim(`from ${FORMS[form]}, line ${line}: ${clean(text)}`)}`,
      ]),
      ...repeats.map(({ line, tie }) => ['also at', `line ${line} ${style.dim(`by its ${tie}`)}`]),
    ];
    return [`  ${style.dim(String(item.line))}  ${style.bold(clean(item.title))}`, ...alignRows(rows, layout)];
  });
  const passed = explanation.passed.map(({ line, lastLine, text, reason }) => [
    style.dim(lastLine > line ? `${line}-${lastLine}` : String(line)),
    `${clean(text)}${text && ': '}${style.dim(reason)}`,
  ]);
  return [...taken, ...(passed.length > 0 ? [`  ${style.bold('Passed over')}`, ...alignRows(passed, layout)] : [])];
}

function documentLines(document: ScannedDocument, style: Style): string[] {
  const { path, items, questions, diagnostics, explanation } = document;
  const listed = explanation
    ? explained({ ...document, explanation }, style)
    : alignRows(
        items.map((item) => cellsOf(item, style)),
        { indent: '  ', columns: style.columns },
      );
  const said = diagnostics.map(({ line, message }) => `  ${style.yellow(`${clean(path)}:${line}:`)} ${clean(message)}`);
  const asked = questions.map(({ line, text }) => `  ${style.yellow(`Question, line ${line}:`)} ${clean(text)}`);
  return [style.bold(clean(path)), ...listed, ...asked, ...said];
}

/** What is in doubt, and how to settle it. */
function doubtLines(documents: readonly ScannedDocument[]): string[] {
  const questions = documents.flatMap((document) => document.questions).length;
  const unsure = documents.flatMap(({ items }) => items).filter(({ sure }) => !sure).length;
  const guessed =
    unsure > 0 ? `${countOf(unsure, 'item')} marked ? ${unsure === 1 ? 'is a guess' : 'are guesses'}. ` : '';
  return questions > 0 ? [`${guessed}Run debtsync review to answer ${countOf(questions, 'question')}.`] : [];
}

export function renderScan(documents: readonly ScannedDocument[], style: Style): string {
  const items = documents.flatMap((document) => document.items);
  const open = items.filter(({ status }) => !isFinished(status)).length;
  const split = items.length > 0 ? `: ${figure(open)} unfinished, ${figure(items.length - open)} finished` : '';
  const total = `${countOf(items.length, 'item')} in ${countOf(documents.length, 'document')}${split}.`;
  return [
    ...documents.map((document) => documentLines(document, style).join('\n')),
    [style.bold(total), ...doubtLines(documents)].join('\n'),
  ].join('\n\n');
}
