import { availableParallelism, cpus, loadavg, totalmem, type } from 'node:os';
import { parseArgs } from 'node:util';
import { TRACKERS } from '../support/team.js';
import { figure, targetTable } from './figures.js';
import { benchGitea } from './gitea.js';
import { benchHistory } from './history.js';
import { benchLimits } from './limits.js';
import { benchMatching } from './matching.js';
import { benchOrganization } from './organization.js';
import { benchReader } from './reader.js';
import { benchReport } from './report.js';
import { benchScale } from './scale.js';
import { RUNNERS } from './site.js';
import { benchStartup } from './startup.js';
import { benchWatch } from './watch.js';

/** Each gives its tables as `text`, and its `targets`. The first two need this process to be small still. */
const SECTIONS = {
  startup: benchStartup,
  reader: benchReader,
  matching: benchMatching,
  organization: benchOrganization,
  watch: benchWatch,
  scale: benchScale,
  limits: benchLimits,
  history: benchHistory,
  report: benchReport,
  gitea: benchGitea,
};

const options = {
  trackers: { type: 'string', default: TRACKERS.join() },
  runners: { type: 'string', default: Object.keys(RUNNERS).join() },
  sizes: { type: 'string', default: '100,1000,10000' },
  repositories: { type: 'string', default: '200,1000' },
} as const;

function among(known, kind, names) {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`There is no ${kind} "${unknown}". Choose from ${known.join(', ')}.`);
  return names;
}

function count(flag, text) {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new Error(`--${flag} takes whole numbers above zero, not "${text}".`);
}

function readArguments() {
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    return {
      sections: positionals.length > 0 ? among(Object.keys(SECTIONS), 'section', positionals) : Object.keys(SECTIONS),
      trackers: among(TRACKERS, 'tracker', values.trackers.split(',')),
      runners: among(Object.keys(RUNNERS), 'runner', values.runners.split(',')),
      sizes: values.sizes.split(',').map((size) => count('sizes', size)),
      repositories: values.repositories.split(',').map((each) => count('repositories', each)),
    };
  } catch (error) {
    console.error(`bench: ${error.message}`);
    return process.exit(2);
  }
}

const settings = readArguments();
const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${figure(totalmem() / 2 ** 30)} GiB, ${type()}`;
console.log(`Node ${process.versions.node} on ${machine}. Load average at the start: ${figure(loadavg()[0], 1)}.\n`);

const { fetch } = globalThis;
const targets = [];
for (const name of settings.sections) {
  const section = await SECTIONS[name](settings);
  // A team in this process takes its place.
  globalThis.fetch = fetch;
  console.log(`${section.text}\n`);
  targets.push(...section.targets);
}
console.log(`### Targets\n\n${targetTable(targets)}`);
process.exitCode = targets.every(({ isMet }) => isMet) ? 0 : 1;
