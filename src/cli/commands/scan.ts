import { readProjects } from '../../library/read.js';
import { renderScan } from '../../reports/terminal/scan.js';
import { requireReadable, scanWorkspace } from '../../sync/scan.js';
import type { CommandHandler } from '../flags.js';
import { exitFor, print, printJson, terminalStyle } from '../output.js';

export const run: CommandHandler = async (input) => {
  const workspace = await readProjects(input);
  const result = scanWorkspace(workspace, input.explain);
  const { documents } = result;
  if (input.format === 'json') printJson(result);
  requireReadable(documents);
  // Among many repositories, `DEBT.md` alone would not say which.
  const named = documents.map((each) => ({ ...each, path: `${each.project}:${each.path}` }));
  if (input.format !== 'json') print(renderScan(workspace.projects.length > 1 ? named : documents, terminalStyle()));
  const severities = documents.flatMap(({ diagnostics, readable }) =>
    diagnostics.map(() => ({ severity: readable ? ('warning' as const) : ('error' as const) })),
  );
  return exitFor(severities, input.failOn);
};
