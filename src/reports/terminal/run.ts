import { isComplete, type ProjectResult, type RunResult } from '../../model/run.js';
import { countOf, figure } from '../../model/words.js';
import { type ChangeGroup, isQuiet, outlineChanges, outlineFindings, summarizeRun } from '../run-outline.js';
import { clean, tallyChanges } from '../wording.js';
import { findingLines } from './findings.js';
import { alignRows, type Style, truncate } from './style.js';

/** The default limit on creates, so that a run which no brake holds is shown in full. */
const CHANGES_SHOWN = 50;
const FINDINGS_SHOWN = 20;
const INDENT = '  ';
/** Room for the verb and the issue's ref. */
const BESIDE_TITLE = 30;

const LOOKS = {
  planned: { color: 'cyan', label: (verb: string) => verb },
  applied: { color: 'green', label: (verb: string) => verb },
  held: { color: 'yellow', label: (verb: string) => `${verb} held` },
  failed: { color: 'red', label: (verb: string) => `${verb} failed` },
} as const;

function changeRows({ outcome, verb, reason, shown, rest }: ChangeGroup, style: Style): string[][] {
  const paint = style[LOOKS[outcome].color];
  const label = paint(LOOKS[outcome].label(verb));
  const rows = shown.map(({ title, issue, detail }) => {
    const name = truncate(clean(title), Math.max(BESIDE_TITLE, style.columns - BESIDE_TITLE));
    return [label, clean(issue?.ref ?? ''), detail ? `${name} ${style.dim(`(${clean(detail)})`)}` : name];
  });
  if (rest > 0) rows.push([label, '', style.dim(`… and ${figure(rest)} more; --format json lists them all`)]);
  if (reason) rows.push(['', '', paint(`↳ ${clean(reason)}`)]);
  return rows;
}

function findingBlock({ findings }: ProjectResult, style: Style): string[] {
  const groups = outlineFindings(findings, FINDINGS_SHOWN);
  const shown = groups.flatMap((group) => group.shown);
  const omissions = groups
    .filter(({ rest }) => rest > 0)
    .map(({ rule, rest }) => INDENT + style.dim(`… and ${figure(rest)} more ${rule}; --format json lists them all`));
  return [...findingLines(shown, style, INDENT), ...omissions];
}

function projectBlock(project: ProjectResult, note: string, style: Style): string {
  const { name, error, pullRequestUrl, dashboardUrl } = project;
  const layout = { indent: INDENT, columns: style.columns };
  // A brake's reason is also a finding, just below.
  const said = new Set(project.findings.map(({ message }) => message));
  const changes = outlineChanges(project, CHANGES_SHOWN).flatMap((group) =>
    changeRows(said.has(group.reason ?? '') ? { ...group, reason: null } : group, style),
  );
  const parts = [
    error === null ? [] : alignRows([[style.red('failed'), clean(error)]], layout),
    alignRows(changes, layout),
    findingBlock(project, style),
    pullRequestUrl === null ? [] : [`${INDENT}Merge ${clean(pullRequestUrl)} to bring the tracker's changes home.`],
    dashboardUrl ? [style.dim(`${INDENT}Dashboard: ${clean(dashboardUrl)}`)] : [],
  ];
  const body = parts.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
  return `${style.bold(clean(name))}  ${style.dim(note)}\n${body.join('\n\n')}`;
}

/** Changes, then findings, for each project that has any; then one line that sums up the run. */
export function renderRun(result: RunResult, style: Style): string {
  const blocks = result.projects
    .filter((project) => !isQuiet(project))
    .map((project) => projectBlock(project, countOf(project.items.length, 'item'), style));
  const summary = style.bold(summarizeRun(result));
  return [...blocks, result.projects.every(isComplete) ? summary : style.red(summary)].join('\n\n');
}

export function renderUndo(runId: string, { projects }: RunResult, style: Style): string {
  const blocks = projects.filter((project) => !isQuiet(project)).map((project) => projectBlock(project, 'undo', style));
  const kept = projects.flatMap(({ findings }) => findings).length;
  const tally = tallyChanges(projects.flatMap(({ changes }) => changes));
  const summary = style.bold(
    `Undoing run ${runId}: ${tally}${kept > 0 ? `; ${countOf(kept, 'issue')} not put back in full` : ''}.`,
  );
  return [...blocks, projects.every(isComplete) ? summary : style.red(`${summary} Run it again to finish.`)].join(
    '\n\n',
  );
}
