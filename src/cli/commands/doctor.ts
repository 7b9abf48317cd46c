import pLimit from 'p-limit';
import { type Config, type Entry, selectEntries } from '../../config/config.js';
import { loadConfig } from '../../config/load.js';
import { standaloneServices } from '../../library/read.js';
import type { Checkup } from '../../model/checkup.js';
import { groupBy } from '../../model/group.js';
import { countOf, figure, listOf } from '../../model/words.js';
import { type CheckupGroup, renderCheckups } from '../../reports/terminal/checkups.js';
import { projectsOf } from '../../sync/discover.js';
import { projectOf, type Services } from '../../sync/project.js';
import { examine } from '../doctor/examine.js';
import { checkProject } from '../doctor/project.js';
import { checkChannels, checkRuntime } from '../doctor/surroundings.js';
import { type CommandHandler, EXIT } from '../flags.js';
import { print, startProgress, terminalStyle } from '../output.js';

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

async function checkEntry(config: Config, entry: Entry, services: Services): Promise<Checkup[]> {
  const refs = await projectsOf(config, entry, services);
  const limit = pLimit(config.runtime.concurrency);
  const groups = await Promise.all(
    refs.map((ref) =>
      limit(async () => ({
        heading: ref.name,
        checkups: await checkProject(projectOf(config, ref), config.people, services),
      })),
    ),
  );
  return entry.organization ? condense(groups) : groups.flatMap(({ checkups }) => checkups);
}

function checkVersion({ version, file }: Config): Checkup {
  if (version === 2) return { subject: 'version', verdict: 'ok', message: `${file} has the defaults of version 2.` };
  const gains = 'unsure items become questions, not issues, and mass edits are held';
  const message = `Add "version: 2" to ${file} for safer defaults: ${gains}. Then run "debtsync plan" to see what changes.`;
  return { subject: 'version', verdict: 'warning', message };
}

export const run: CommandHandler = async (flags) => {
  const config = await loadConfig(flags.config);
  const entries = selectEntries(config, flags.project);
  const services = standaloneServices(flags.env);
  const groups: CheckupGroup[] = [{ heading: 'Configuration', checkups: [checkVersion(config)] }];
  const progress = startProgress('Testing');
  try {
    for (const [done, entry] of entries.entries()) {
      progress.update(done, entries.length);
      const checkups = await examine('organization', () => checkEntry(config, entry, services));
      groups.push({ heading: `Project ${entry.name}`, checkups });
    }
    groups.push({ heading: 'Digests', checkups: await checkChannels(config, services) });
    groups.push({ heading: 'Runs', checkups: await checkRuntime(config, services) });
  } finally {
    progress.stop();
  }
  print(renderCheckups(groups, terminalStyle()));
  return groups.some(({ checkups }) => checkups.some(({ verdict }) => verdict === 'failed'))
    ? EXIT.incomplete
    : EXIT.done;
};
