import { loadConfig } from '../../config/load.js';
import { detachRun } from '../../library/detach.js';
import { countOf } from '../../model/words.js';
import { titleOf } from '../../reconcile/matching/sides.js';
import { alignRows, clean } from '../../reports/terminal/style.js';
import type { Detached } from '../../sync/detach.js';
import type { Project } from '../../sync/project.js';
import { type CommandHandler, EXIT } from '../flags.js';
import { print, terminalStyle } from '../output.js';
import { withProgress } from '../progress.js';

function show(name: string, detached: readonly Detached[], dryRun: boolean): void {
  const style = terminalStyle();
  const rows = detached.map(({ issue, failure }) => [
    failure ? style.red('failed') : style.green(dryRun ? 'detach' : 'detached'),
    clean(issue.ref),
    clean(failure ? `${titleOf(issue)}: ${failure}` : titleOf(issue)),
  ]);
  if (rows.length > 0)
    print([style.bold(clean(name)), ...alignRows(rows, { indent: '  ', columns: style.columns })].join('\n'));
}

export const run: CommandHandler = async (input) => {
  const config = await loadConfig(input.config);
  const { dryRun = false } = input;
  const done: { project: Project; detached: Detached[] }[] = [];
  await withProgress('Detaching', (progress) =>
    detachRun(config, { ...input, ...progress }, (project, detached) => {
      progress.erase();
      show(project.ref.name, detached, dryRun);
      done.push({ project, detached });
    }),
  );
  const all = done.flatMap(({ detached }) => detached);
  const failed = all.filter(({ failure }) => failure !== null).length;
  const issues = countOf(all.length - failed, 'issue');
  const { entry, ref } = done[0]?.project ?? {};
  const pullRequest = entry?.writeBack ? ', and any write-back pull request closed' : '';
  const isOneOfMany = entry?.organization && input.project !== undefined && input.project !== entry.name;
  const next = isOneOfMany
    ? `Add ${ref?.name.split('/')[1]} to the organisation's exclude in`
    : `Take "${entry?.name}" out of`;
  if (dryRun) print(`${issues} would be detached${pullRequest}. All text would stay.`);
  else if (failed > 0) print(`${issues} detached; ${failed} failed. Run it again to finish.`);
  else print(`${issues} detached${pullRequest}.${entry ? ` ${next} ${config.file}, or it is synced again.` : ''}`);
  return failed > 0 ? EXIT.incomplete : EXIT.done;
};
