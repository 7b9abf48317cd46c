import pLimit from 'p-limit';
import type { Config } from '../../config/config.js';
import { loadConfig } from '../../config/load.js';
import { standaloneServices } from '../../library/read.js';
import type { Checkup } from '../../model/checkup.js';
import { groupBy } from '../../model/group.js';
import { countOf, figure, listOf } from '../../model/words.js';
import { type CheckupGroup, renderCheckups } from '../../reports/terminal/checkups.js';
import type { Project, Services } from '../../sync/project.js';
import { type ProjectSelection, selectProjects } from '../../sync/selection.js';
import { selectedProjects, selectionOf } from '../../sync/workspace.js';
import { examine } from '../doctor/examine.js';
import { checkProject } from '../doctor/project.js';
import { checkChannels, checkRuntime } from '../doctor/surroundings.js';
import { type CommandHandler, EXIT } from '../flags.js';
import { print, terminalStyle } from '../output.js';
import { withProgress } from '../progress.js';

/** An organisation can have hundreds of repositories, so only problems are shown, and each of them once. */
function condense(repositories: readonly CheckupGroup[]): Checkup[] {
  const tested = repositories.filter(({ checkups }) => checkups.length > 0);
  const troubles = tested.flatMap(({ heading, checkups }) =>
    checkups.filter(({ verdict }) => verdict !== 'ok').map((checkup) => ({ ...checkup, heading })),
  );
  const shared = [...groupBy(troubles, ({ subject, message }) => `${subject}\n${message}`).values()].map((group) => {
    const [{ subject, verdict, message }] = group;
    const names = group.map(({ heading }) => heading);
    return { subject, verdict, message: `${listOf(names, 3)}: ${message}` };
  });
  const found = `Documents are in ${figure(tested.length)} of ${countOf(repositories.length, 'repository', 'repositories')}.`;
  const advice = tested.length > 0 ? '' : ' Check documents, include and topics, and what the token can see.';
  return [{ subject: 'organization', verdict: advice ? 'failed' : 'ok', message: found + advice }, ...shared];
}

async function checkSelection(config: Config, selection: ProjectSelection, services: Services): Promise<Checkup[]> {
  const limit = pLimit(config.runtime.concurrency);
  const checkOne = async (project: Project) => ({
    heading: project.ref.name,
    checkups: await checkProject(project, config, services),
  });
  const groups = await Promise.all(
    (await selectedProjects(config, selection, services)).map((each) => limit(checkOne, each)),
  );
  const checkups = groups.flatMap((group) => group.checkups);
  const isOrganization = selection.entries.some(
    ({ name, organization }) => organization && selection.names.includes(name),
  );
  return isOrganization || checkups.length === 0 ? condense(groups) : checkups;
}

function checkVersion({ version, file }: Config): Checkup {
  if (version === 2) return { subject: 'version', verdict: 'ok', message: `${file} has the defaults of version 2.` };
  const gains = 'unsure items become questions, not issues, and mass edits are held';
  const message = `Add "version: 2" to ${file} for safer defaults: ${gains}. Then run "debtsync plan" to see what changes.`;
  return { subject: 'version', verdict: 'warning', message };
}

export const run: CommandHandler = async (input) => {
  const config = await loadConfig(input.config);
  const { names } = selectionOf(config, input);
  const services = standaloneServices(input.env);
  const groups: CheckupGroup[] = [{ heading: 'Configuration', checkups: [checkVersion(config)] }];
  await withProgress('Testing', async ({ onProgress }) => {
    for (const [done, name] of names.entries()) {
      onProgress(done, names.length);
      const checkups = await examine('organization', () =>
        checkSelection(config, selectProjects(config, [name]), services),
      );
      groups.push({ heading: `Project ${name}`, checkups });
    }
    groups.push({ heading: 'Digests', checkups: await checkChannels(config, services) });
    groups.push({ heading: 'Runs', checkups: await checkRuntime(config, services) });
  });
  print(renderCheckups(groups, terminalStyle()));
  return groups.some(({ checkups }) => checkups.some(({ verdict }) => verdict === 'failed'))
    ? EXIT.incomplete
    : EXIT.done;
};
