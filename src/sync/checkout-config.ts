import { basename, dirname, resolve } from 'node:path';
import { type Config, configOf } from '../config/config.js';
import { withDefaults } from '../config/defaults.js';
import { DEFAULT_FILE, needsCentralConfig, parseConfig, readConfigText } from '../config/load.js';
import { parseRepositoryConfig, REPOSITORY_FILE } from '../config/repository-config.js';
import { configFile } from '../config/schema.js';
import { InputError } from '../model/errors.js';
import type { Environment } from '../model/service.js';
import { readOrigin } from '../sources/local/checkout.js';
import { findLikelyDocuments } from '../sources/local/likely-documents.js';
import type { OwnConfig } from './project.js';

export interface LoadedConfig {
  config: Config;
  /** Set when the file is a repository's own, and `config` only stands in for the central one. */
  ownConfig?: OwnConfig;
}

/** The central limits are not known here, so none of the file's counts as raised. */
const NO_LIMITS = { creates: Number.MAX_SAFE_INTEGER, closes: Number.MAX_SAFE_INTEGER, updates: null, reopens: null };

/** One project with no tracker, the defaults of version 2, and the repository's options over them. */
function standIn(text: string, file: string, cwd: string, project: { name: string; documents: string[] }) {
  const written = withDefaults({ version: 2, projects: [{ ...project, limits: NO_LIMITS }] });
  const config = configOf(configFile.parse(written), file, cwd);
  const [central] = config.entries;
  if (!central) throw new Error('A configuration has no project.');
  const { entry, ...rest } = parseRepositoryConfig(text, central, file);
  const ownConfig = { ...rest, central, file: { path: REPOSITORY_FILE, bytes: Buffer.from(text) } };
  return { config: { ...config, entries: [entry] }, ownConfig };
}

/** For commands that need no tracker, and so also work in a checkout that has only the repository's own file. */
export async function loadForReading(
  { config: file = DEFAULT_FILE, cwd }: { config?: string | undefined; cwd: string },
  env: Environment,
): Promise<LoadedConfig> {
  const text = await readConfigText(file, cwd);
  if (!needsCentralConfig(text, file)) return { config: parseConfig(text, file, cwd) };
  const root = dirname(resolve(cwd, file));
  const name = ((await readOrigin(root, env))?.repository ?? (basename(root).trim() || 'documents')).slice(0, 100);
  const loaded = standIn(text, file, cwd, { name, documents: ['.'] });
  if (loaded.ownConfig.namesDocuments) return loaded;
  const documents = await findLikelyDocuments(root, env);
  if (documents.length > 0) return standIn(text, file, cwd, { name, documents });
  throw new InputError(
    `${file} lists no documents, and no likely one was found. Add a line such as documents: [DEBT.md].`,
  );
}
