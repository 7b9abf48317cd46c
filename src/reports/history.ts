import type { ChangeType } from '../model/change.js';
import { groupBy } from '../model/group.js';
import { isEmpty, isSet, type Value } from '../model/issue.js';
import type { IssueLink } from '../model/item.js';
import type { LoggedChange } from '../model/logged-change.js';
import { countOf } from '../model/words.js';
import { alignRows, type Style } from './terminal/style.js';
import { clean, shorten, verbOf } from './wording.js';

export interface HistoryRun {
  id: string;
  startedAt: string;
  /** The run that this one undid. */
  undoes: string | null;
  /** How many times it wrote to an issue. */
  changes: number;
}

/** One field of one issue, as one run wrote it. */
export interface HistoryEntry extends Pick<LoggedChange, 'reason' | 'commit' | 'outcome'> {
  run: string;
  at: string;
  project: string;
  type: ChangeType;
  item: string;
  title: string;
  issue: IssueLink | null;
  /** `marker` when nothing else changed. */
  field: string;
  /** Which of the field's places in the tracker: a priority is both a label and a board's field. */
  trackerField: string;
  from: Value;
  to: Value;
}

const VALUE_LENGTH = 60;
const RUNS_SHOWN = 20;

const shown = (value: Value): string =>
  value === null || isEmpty(value) ? 'none' : shorten(clean(isSet(value) ? value.join(', ') : value), VALUE_LENGTH);

/** Of two texts, the first line that only this one has. */
function ownLine(text: Value, other: Value): string {
  const theirs = new Set(String(other ?? '').split('\n'));
  return shown(
    String(text ?? '')
      .split('\n')
      .find((line) => line.trim() && !theirs.has(line)) ?? null,
  );
}

function valueLine({ field, from, to }: HistoryEntry): string {
  const [before, after] = field === 'body' ? [ownLine(from, to), ownLine(to, from)] : [shown(from), shown(to)];
  return `${field.replace(/^field:/, '')}: ${before} → ${after}`;
}

function changeRows(entries: [HistoryEntry, ...HistoryEntry[]], withProject: boolean, style: Style): string[][] {
  const [{ type, outcome, issue, title, reason, commit, project }] = entries;
  const verb = outcome === 'applied' ? style.green(verbOf({ type, outcome })) : style.yellow(`${type} ${outcome}`);
  const values =
    type === 'create' ? [] : new Set(entries.flatMap((each) => (each.field === 'marker' ? [] : valueLine(each))));
  const why = clean(reason) + (commit ? ` Commit ${commit.slice(0, 7)}.` : '');
  return [
    [verb, clean(`${withProject ? `${project} ` : ''}${issue?.ref ?? ''}`), clean(title)],
    ...[...values].map((line) => ['', '', line]),
    ['', '', style.dim(why)],
  ];
}

const heading = ({ id, startedAt, undoes, changes }: HistoryRun, style: Style): string =>
  `${style.bold(id)}  ${startedAt.slice(0, 16).replace('T', ' ')} UTC  ${countOf(changes, 'change')}${undoes ? `, undoing ${undoes}` : ''}`;

/** With `isWhole`, every change of every run. Otherwise the latest run's changes, and a line for each earlier run. */
export function renderHistory(
  runs: readonly HistoryRun[],
  changes: readonly HistoryEntry[],
  isWhole: boolean,
  style: Style,
) {
  if (runs.length === 0) return 'No run has written to a tracker yet, or the ledger is another one.';
  const byRun = groupBy(changes, ({ run }) => run);
  const withProject = new Set(changes.map(({ project }) => project)).size > 1;
  const block = (run: HistoryRun) => {
    const groups = groupBy(byRun.get(run.id) ?? [], (each) =>
      [each.project, each.item, each.issue?.ref, each.type].join('\n'),
    );
    const rows = [...groups.values()].flatMap((entries) => changeRows(entries, withProject, style));
    return [heading(run, style), ...alignRows(rows, { indent: '  ', columns: style.columns })].join('\n');
  };
  if (isWhole || runs.length === 1) return runs.map(block).join('\n\n');
  const earlier = runs.slice(1, RUNS_SHOWN).map((run) => heading(run, style));
  const more = runs.length > RUNS_SHOWN ? ` --format json lists all ${countOf(runs.length, 'run')}.` : '';
  return [...runs.slice(0, 1).map(block), earlier.join('\n'), `Add --run ID or --item ITEM to see more.${more}`].join(
    '\n\n',
  );
}
