import type { Config } from '../../config/config.js';
import type { Day } from '../../model/day.js';
import type { Document } from '../../model/document.js';
import { isFinished, nameOf } from '../../model/item.js';
import { countOf, figure } from '../../model/words.js';
import { alignRows, clean, type Style, truncate } from '../../reports/terminal/style.js';

const DOCUMENTS_SHOWN = 20;
const TITLES_SHOWN = 3;
const TITLE_WIDTH = 76;

const openIn = ({ items }: Document) => items.filter(({ status }) => !isFinished(status));

/** A few titles show at a glance whether the right things were taken for items. */
function documentLines(document: Document, today: Day, style: Style): string[] {
  const { path, items, questions, diagnostics } = document;
  const open = openIn(document);
  const overdue = open.filter(({ target }) => target !== null && target < today);
  const counts = [
    countOf(items.length, 'item'),
    `${figure(open.length)} open`,
    overdue.length > 0 && style.red(`${figure(overdue.length)} overdue`),
    questions.length > 0 && style.yellow(countOf(questions.length, 'question')),
    diagnostics.length > 0 && style.yellow(`${countOf(diagnostics.length, 'line')} in doubt`),
  ];
  const titles = open.slice(0, TITLES_SHOWN).map((item) => truncate(clean(nameOf(item)), TITLE_WIDTH));
  if (open.length > TITLES_SHOWN) titles.push(`… and ${figure(open.length - TITLES_SHOWN)} more`);
  return [
    `${style.bold(clean(path))}  ${counts.filter(Boolean).join(', ')}`,
    ...titles.map((title) => `  ${style.dim(title)}`),
  ];
}

export interface InitSummary {
  config: Config;
  documents: readonly Document[];
  /** Likely documents in which no item was found. */
  leftOut: readonly string[];
  today: Day;
  /** What every later command needs in order to find the configuration. */
  configFlag: string;
}

function nextSteps({ config, documents, configFlag }: InitSummary): string[][] {
  const [entry] = config.entries;
  const open = documents.flatMap(openIn).length;
  const lift = entry?.tracker && open > entry.limits.creates ? ` --allow-creates ${open}` : '';
  const hasQuestions = documents.some(({ questions }) => questions.length > 0);
  const steps = [
    ...(hasQuestions ? [['review', 'say which lines are items; until then, those in doubt get no issue']] : []),
    ['scan', 'see every item as it was read'],
    ['report --out debt.html', 'a report, with no token needed'],
    [
      'doctor',
      entry?.tracker && 'tokenEnv' in entry.tracker
        ? `test ${entry.tracker.tokenEnv}, once you have set it`
        : 'test the tracker, once you have named one',
    ],
    ['plan', 'see what a sync would do'],
    [`sync${lift}`, lift ? 'create the issues, which are more than one run may create unasked' : 'create the issues'],
  ];
  return steps.map(([command, purpose = '']) => [`debtsync ${command}${configFlag}`, purpose]);
}

export function renderInit(summary: InitSummary, style: Style): string {
  const { config, documents, leftOut, today } = summary;
  const tracker = config.entries[0]?.tracker;
  const unshown = documents.length - DOCUMENTS_SHOWN;
  return [
    ...documents.slice(0, DOCUMENTS_SHOWN).flatMap((document) => documentLines(document, today, style)),
    ...(unshown > 0 ? [`… and ${countOf(unshown, 'more document')}`] : []),
    ...leftOut.map((path) => style.dim(`${clean(path)}  no items, so left out`)),
    '',
    `${style.green(`Wrote ${config.file}.`)} ${
      tracker && 'repository' in tracker
        ? `Issues will go to ${tracker.repository}, the git remote.`
        : 'No GitHub or Gitea remote was found, so name a tracker in it.'
    }`,
    '',
    style.bold('Next'),
    ...alignRows(nextSteps(summary), { indent: '  ', columns: style.columns }),
  ].join('\n');
}
