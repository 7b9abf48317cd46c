import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../model/errors.js';
import { decodeText } from '../model/text.js';
import { type Config, configOf } from './config.js';
import { contradictionsIn } from './contradictions.js';
import { deadFiltersIn } from './dead-filters.js';
import { withDefaults } from './defaults.js';
import { problemsOf, wording } from './problems.js';
import { isOptionsOnly, REPOSITORY_FILE } from './repository-config.js';
import { configFile } from './schema.js';
import { YamlFile } from './yaml-file.js';

export const DEFAULT_FILE = 'debtsync.yaml';

export function parseConfig(text: string, file: string, cwd = '.'): Config {
  const yaml = new YamlFile(text, file);
  const parsed = configFile.safeParse(withDefaults(yaml.value), { error: wording });
  const problems = parsed.success
    ? [...contradictionsIn(parsed.data), ...deadFiltersIn(parsed.data)]
    : problemsOf(parsed.error);
  if (parsed.success && problems.length === 0) return configOf(parsed.data, file, cwd);
  throw yaml.errorFor(problems);
}

/** The nearest configuration above the working folder, within its checkout. */
function fileAbove(cwd: string, folder = '.'): string | null {
  const here = resolve(cwd, folder);
  if (existsSync(join(here, '.git')) || dirname(here) === here) return null;
  const file = join(folder, '..', DEFAULT_FILE);
  return existsSync(resolve(cwd, file)) ? file : fileAbove(cwd, dirname(file));
}

/** In a subfolder, the configuration above is usually what was meant, and `init` would make a second project. */
function missing(file: string, cwd: string): InputError {
  const above = file === DEFAULT_FILE ? fileAbove(cwd) : null;
  const advice = above ? `Go to its folder, or add --config ${above}.` : 'Run "debtsync init" to write one.';
  return new InputError(`${file} does not exist${above ? ` here, but ${above} does` : ''}. ${advice}`);
}

export async function readConfigText(file = DEFAULT_FILE, cwd = '.'): Promise<string> {
  const bytes = await readFile(resolve(cwd, file)).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') throw missing(file, cwd);
    throw new InputError(`${file} cannot be read: ${error.code === 'EISDIR' ? 'it is a folder' : error.message}.`);
  });
  return decodeText(bytes).text;
}

/** Whether it is a repository's own file that lists no projects, and so leaves the rest to a central configuration. */
export const needsCentralConfig = (text: string, file: string): boolean =>
  basename(file) === REPOSITORY_FILE && isOptionsOnly(new YamlFile(text, file).value);

export async function loadConfig(file = DEFAULT_FILE, cwd = '.'): Promise<Config> {
  const text = await readConfigText(file, cwd);
  if (!needsCentralConfig(text, file)) return parseConfig(text, file, cwd);
  throw new InputError(
    `${file}:1: projects is missing, so it names no tracker. As a repository's own file it is enough for scan, check, review and report. ` +
      'For this command, add --config CENTRAL_FILE --project OWNER/NAME. ' +
      'To get changes from the tracker without that, set writeBack: true, and the worker opens a pull request.',
  );
}
