import type { Config, Entry } from '../../config/config.js';
import { loadConfig } from '../../config/load.js';
import { InputError } from '../../model/errors.js';
import { countOf } from '../../model/words.js';
import { isSelected } from '../../reconcile/input.js';
import { renderDiff } from '../../reports/terminal/diff.js';
import { findingLines } from '../../reports/terminal/findings.js';
import { clean } from '../../reports/wording.js';
import { replaceFile } from '../../sources/local/replace.js';
import { LocalSource } from '../../sources/local/source.js';
import { syncDepsOf } from '../../sync/create-handlers.js';
import { readProject, type SyncDeps } from '../../sync/plan/context.js';
import { reconcile } from '../../sync/plan/reconciliation.js';
import { writeEdits } from '../../sync/plan/write-back.js';
import { type Project, patternsOf, projectOf, refOf } from '../../sync/project.js';
import { retryOnThrottle } from '../../sync/retry-on-throttle.js';
import { checkoutOf } from '../../sync/workspace.js';
import { type CommandHandler, type CommandInput, EXIT } from '../flags.js';
import { print, terminalStyle } from '../output.js';
import { requireItem } from '../run-output.js';
import { runOf, withSession } from '../session.js';

/** The project as it lies on this disk, if it does. */
async function localProject(config: Config, entry: Entry): Promise<Project[]> {
  const root = entry.repository ? await checkoutOf(entry, config, process.env) : config.root;
  return root === null || entry.organization ? [] : [{ ...projectOf(config, refOf(entry)), root }];
}

async function prepare(deps: SyncDeps, project: Project, flags: CommandInput) {
  const { root, entry, tracker } = project;
  if (!tracker) return [];
  const source = new LocalSource({ root, patterns: patternsOf(entry), branch: entry.branch, env: deps.env });
  const setting = await readProject(deps, runOf(flags), project, source);
  const { plan } = await retryOnThrottle(deps.context.clock, () => reconcile(setting, tracker));
  const home = writeEdits(setting, plan.edits);
  const offered = new Set(plan.edits.map(({ item }) => item));
  const meant = new Set(plan.items.filter((item) => isSelected(item, flags.item)).map(({ key }) => key));
  const left = plan.findings.filter(
    ({ rule, item }) =>
      item !== null && meant.has(item) && (rule === 'conflict' || (rule === 'drift' && !offered.has(item))),
  );
  const files = setting.snapshot.files.flatMap((before) =>
    home.files.filter(({ path }) => path === before.path).map((after) => ({ root, before, after })),
  );
  return [{ items: plan.items, files, summary: home.summary, left: [...home.findings, ...left] }];
}

export const run: CommandHandler = async (flags) => {
  const config = await loadConfig(flags.config);
  // Only files are written, so the session is a dry one.
  const pulls = await withSession(config, { ...flags, dryRun: true }, async ({ entries, setup }) => {
    const projects = (await Promise.all(entries.map((entry) => localProject(config, entry)))).flat();
    if (!projects.some(({ tracker }) => tracker)) {
      throw new InputError(
        'No project has both a tracker and documents on this disk. Run it in a checkout, or set writeBack.',
      );
    }
    return (await Promise.all(projects.map((project) => prepare(syncDepsOf(setup), project, flags)))).flat();
  });
  requireItem(
    pulls.flatMap(({ items }) => items),
    flags,
  );

  const style = terminalStyle();
  const files = pulls.flatMap((pull) => pull.files);
  const edits = pulls.flatMap(({ summary }) => summary);
  const left = pulls.flatMap((pull) => pull.left);
  for (const { root, before, after } of files) {
    if (flags.dryRun) print(renderDiff(before, after, style));
    else await replaceFile(root, before, after.bytes);
  }
  if (!flags.dryRun) print(edits.map(clean).join('\n'));
  print(findingLines(left, style).join('\n'));
  const tally = `${countOf(edits.length, 'item')} in ${countOf(files.length, 'file')}`;
  const done = edits.length === 0 ? 'Nothing to pull.' : `${flags.dryRun ? 'Would edit' : 'Edited'} ${tally}.`;
  print(style.bold(left.length === 0 ? done : `${done} ${countOf(left.length, 'difference')} left to settle by hand.`));
  return EXIT.done;
};
