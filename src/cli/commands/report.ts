import { readProjects } from '../../library/read.js';
import { reportOn } from '../../library/report.js';
import { figure } from '../../model/words.js';
import { renderCsv } from '../../reports/debt/csv.js';
import { renderJson } from '../../reports/debt/json.js';
import { renderMarkdown } from '../../reports/debt/markdown.js';
import { renderHtml } from '../../reports/html/page.js';
import { clean } from '../../reports/wording.js';
import { type CommandHandler, EXIT } from '../flags.js';
import { exitFor, note, print } from '../output.js';
import { withProgress } from '../progress.js';
import { formatOf, refuseDocument, writeReport } from '../report-file.js';

const RENDERERS = { markdown: renderMarkdown, html: renderHtml, csv: renderCsv, json: renderJson };

export const run: CommandHandler = async (input) => {
  const format = formatOf(input);
  const workspace = await readProjects(input);
  if (input.out !== undefined) await refuseDocument(input.out, workspace);

  const { report, findings, gaps, failed } = await withProgress('Gathering the report', () =>
    reportOn(workspace, input, { withHistory: format !== 'csv' }),
  );
  const text = RENDERERS[format](report);

  for (const gap of gaps) note(clean(gap));
  if (input.out === undefined) print(text);
  else {
    await writeReport(input.out, text, format);
    note(`Wrote ${input.out}: ${figure(report.counts.open)} open, ${figure(report.counts.overdue)} overdue.`);
  }
  return failed ? EXIT.incomplete : exitFor(findings, input.failOn);
};
