import { type FinishedRun, runJson } from '../library/runs.js';
import { renderRunMarkdown } from '../reports/run-markdown.js';
import { renderRun } from '../reports/terminal/run.js';
import { type CommandInput, EXIT, type ExitCode } from './flags.js';
import { exitFor, print, printJson, terminalStyle } from './output.js';

export function printRun(run: FinishedRun, { format, failOn }: CommandInput): ExitCode {
  const json = runJson(run);
  if (format === 'json') printJson(json);
  else print(format === 'markdown' ? renderRunMarkdown(run.result) : renderRun(run.result, terminalStyle()));
  const findings = json.projects.flatMap((project) => project.findings);
  return json.complete ? exitFor(findings, failOn) : EXIT.incomplete;
}
