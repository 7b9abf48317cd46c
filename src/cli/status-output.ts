import { DateTime } from 'luxon';
import type { StatusReport } from '../../jobs/ops/status.js';
import { abridge } from '../model/group.js';
import { countOf, figure } from '../model/words.js';
import { alignRows, clean, type Style } from '../reports/terminal/style.js';

const SHOWN = { runs: 5, failedJobs: 10 };

const timeIn = (zone: string, iso: string): string =>
  DateTime.fromISO(iso, { zone, locale: 'en' }).toFormat('yyyy-MM-dd HH:mm ZZZZ');

/** Next runs are in each entry's own zone; all else is in `timezone`. */
export function renderStatus(status: StatusReport, timezone: string, style: Style): string {
  const { bold, dim, red, green, yellow } = style;
  const at = (iso: string) => timeIn(timezone, iso);
  const section = (title: string, rows: string[][], limit = rows.length): string[] => {
    if (rows.length === 0) return [];
    const { shown, rest } = abridge(rows, limit);
    const more = rest > 0 ? [dim(`  and ${figure(rest)} more, in --format json`)] : [];
    return [[bold(title), ...alignRows(shown, { indent: '  ', columns: style.columns }), ...more].join('\n')];
  };

  const next = status.schedule.map(({ name, schedule, timezone: zone, nextRun, isLate }) => [
    clean(name),
    nextRun === null ? 'never' : timeIn(zone, nextRun),
    isLate ? red('Late. Is a worker running?') : dim(`${schedule} in ${zone}`),
  ]);
  const projects = status.projects.flatMap(({ name, lastRun, lastSuccess, problem, open, overdue, drifted }) => {
    const counts =
      open === null ? [] : [`${figure(open)} open, ${figure(overdue ?? 0)} overdue, ${figure(drifted ?? 0)} drifted`];
    const history = lastSuccess === null ? 'Never complete yet.' : `Last complete ${at(lastSuccess)}.`;
    const lines = problem === null ? counts : [...counts, `${clean(problem)} ${history}`];
    const lead = [clean(name), at(lastRun), problem === null ? green('complete') : red('incomplete')];
    return lines.map((line, index) => [...(index === 0 ? lead : ['', '', '']), line]);
  });
  const runs = status.runs.map(({ id, trigger, state, startedAt, changes: { done, total }, waitingFor }) => {
    const paint = { complete: green, incomplete: red, interrupted: red, running: yellow, stopped: yellow }[state];
    const progress = `${done < total ? `${figure(done)} of ` : ''}${countOf(total, 'change')}`;
    return [id, at(startedAt), trigger, paint(state), waitingFor ? `${progress}. ${clean(waitingFor)}` : progress];
  });
  const hasWorked = status.runs.some(({ trigger }) => trigger === 'worker');
  const failed = status.failedJobs.map((job) => [at(job.at), job.kind, clean(job.project ?? ''), clean(job.message)]);

  return [
    ...section(hasWorked ? 'Next runs' : 'Next runs, if "debtsync worker" is running', next),
    ...section('Projects', projects),
    ...(runs.length > 0 ? section('Last runs', runs, SHOWN.runs) : ['No run is on record.']),
    ...section('Failed jobs', failed, SHOWN.failedJobs),
  ].join('\n\n');
}
