import { loadConfig } from '../../config/load.js';
import { InputError } from '../../model/errors.js';
import { countOf, listOf } from '../../model/words.js';
import { titleOf } from '../../reconcile/matching/sides.js';
import { alignRows, clean } from '../../reports/terminal/style.js';
import { syncDepsOf } from '../../sync/create-handlers.js';
import { type Detached, detachProject } from '../../sync/detach.js';
import { projectsOf } from '../../sync/discover.js';
import { projectOf } from '../../sync/project.js';
import { type CommandHandler, EXIT } from '../flags.js';
import { print, startProgress, terminalStyle } from '../output.js';
import { withSession } from '../session.js';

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

export const run: CommandHandler = async (flags) => {
  const config = await loadConfig(flags.config);
  const { dryRun = false } = flags;
  return withSession(config, flags, async ({ entries, runtime, setup }) => {
    const [entry] = entries;
    if (!entry || entries.length > 1) {
      throw new InputError(`Say with --project which to detach: ${listOf(entries.map(({ name }) => name))}.`);
    }
    const deps = syncDepsOf(setup);
    const all: Detached[] = [];
    for (const ref of await projectsOf(config, entry, deps)) {
      const progress = startProgress(`Detaching ${ref.name}`);
      const detach = () => detachProject(deps, projectOf(config, ref), (done, total) => progress.update(done, total));
      const detached = await (dryRun ? detach() : runtime.exclusively(ref.id, detach)).finally(() => progress.stop());
      show(ref.name, detached, dryRun);
      all.push(...detached);
    }
    const failed = all.filter(({ failure }) => failure !== null).length;
    const issues = countOf(all.length - failed, 'issue');
    const pullRequest = entry.writeBack ? ', and any write-back pull request closed' : '';
    if (dryRun) print(`${issues} would be detached${pullRequest}. All text would stay.`);
    else if (failed > 0) print(`${issues} detached; ${failed} failed. Run it again to finish.`);
    else print(`${issues} detached${pullRequest}. Take "${entry.name}" out of ${config.file}, or it is synced again.`);
    return failed > 0 ? EXIT.incomplete : EXIT.done;
  });
};
