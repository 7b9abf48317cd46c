import type { Entry } from '../../config/config.js';
import { loadConfig } from '../../config/load.js';
import { readProjects } from '../../library/read.js';
import { figure } from '../../model/words.js';
import { renderCsv } from '../../reports/debt/csv.js';
import { renderJson } from '../../reports/debt/json.js';
import { renderMarkdown } from '../../reports/debt/markdown.js';
import { renderHtml } from '../../reports/html/page.js';
import { clean } from '../../reports/wording.js';
import { gatherReport } from '../../sync/report/gather.js';
import { type CommandHandler, EXIT } from '../flags.js';
import { exitFor, note, print, startProgress } from '../output.js';
import { formatOf, refuseDocument, writeReport } from '../report-file.js';

const RENDERERS = { markdown: renderMarkdown, html: renderHtml, csv: renderCsv, json: renderJson };

export const run: CommandHandler = async (flags) => {
  const format = formatOf(flags);
  const workspace = await readProjects(flags);
  if (flags.out !== undefined) await refuseDocument(flags.out, workspace);

  const { today, paths } = flags;
  const planEntry = async ({ name }: Entry) =>
    (await import('../planning.js')).planProjects(await loadConfig(flags.config), { ...flags, project: name });
  const progress = startProgress('Gathering the report');
  const request = { paths, today, env: process.env, withHistory: format !== 'csv' };
  const { report, findings, gaps, failed } = await gatherReport(workspace, request, planEntry).finally(() =>
    progress.stop(),
  );
  const text = RENDERERS[format](report);

  for (const gap of gaps) note(clean(gap));
  if (flags.out === undefined) print(text);
  else {
    await writeReport(flags.out, text, format);
    note(`Wrote ${flags.out}: ${figure(report.counts.open)} open, ${figure(report.counts.overdue)} overdue.`);
  }
  return failed ? EXIT.incomplete : exitFor(findings, flags.failOn);
};
