import { dayIn } from '../../model/day.js';
import { figure } from '../../model/words.js';
import { renderCsv } from '../../reports/debt/csv.js';
import { renderJson } from '../../reports/debt/json.js';
import { renderMarkdown } from '../../reports/debt/markdown.js';
import { buildReport } from '../../reports/debt/report.js';
import type { PastDebt } from '../../reports/debt/trend.js';
import { renderHtml } from '../../reports/html/page.js';
import { clean } from '../../reports/wording.js';
import { type CommandHandler, EXIT } from '../flags.js';
import { exitFor, note, print, startProgress } from '../output.js';
import { formatOf, refuseDocument, writeReport } from '../report/destination.js';
import { historyOf } from '../report/history.js';
import { askTrackers, NO_NEWS, resultOf } from '../report/trackers.js';
import { type ReadProject, readWorkspace } from '../workspace.js';

const RENDERERS = { markdown: renderMarkdown, html: renderHtml, csv: renderCsv, json: renderJson };

async function historiesOf(projects: readonly ReadProject[]): Promise<Map<string, PastDebt[]>> {
  const histories = new Map<string, PastDebt[]>();
  const progress = startProgress('Reading the history');
  try {
    for (const project of projects) histories.set(project.name, await historyOf(project));
    return histories;
  } finally {
    progress.stop();
  }
}

export const run: CommandHandler = async (flags, paths) => {
  const format = formatOf(flags);
  const workspace = await readWorkspace(flags, paths);
  const { config, projects } = workspace;
  if (flags.out !== undefined) await refuseDocument(flags.out, workspace);

  // Named files need not be any project's, so they are reported as they stand.
  const { plans, gaps, failed } = config && paths.length === 0 ? await askTrackers(config, projects, flags) : NO_NEWS;
  const results = await Promise.all(projects.map((project) => resultOf(project, plans.get(project.name))));
  const today = projects[0]?.today ?? flags.today ?? dayIn(config?.timezone ?? 'UTC', Date.now());
  const histories = await historiesOf(format === 'csv' ? [] : projects);
  const report = buildReport({ today, projects: results }, { histories, gaps });
  const text = RENDERERS[format](report);

  for (const gap of gaps) note(clean(gap));
  if (flags.out === undefined) print(text);
  else {
    await writeReport(flags.out, text, format);
    note(`Wrote ${flags.out}: ${figure(report.counts.open)} open, ${figure(report.counts.overdue)} overdue.`);
  }
  const findings = results.flatMap((result) => result.findings);
  return failed ? EXIT.incomplete : exitFor(findings, flags.failOn);
};
