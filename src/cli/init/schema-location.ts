import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { pathFrom } from '../../sources/local/patterns.js';

const SCHEMA = 'config/debtsync.schema.json';

function findAbove(folder: string, path: string): string | null {
  if (existsSync(join(folder, path))) return join(folder, path);
  return dirname(folder) === folder ? null : findAbove(dirname(folder), path);
}

/** The copy in the project's `node_modules`, which teammates have too; or else that of this installation. */
export function schemaLocation(folder: string): string {
  const installed = findAbove(folder, `node_modules/debtsync/${SCHEMA}`);
  if (installed) return pathFrom(folder, installed).replace(/^(?!\.)/, './');
  return pathToFileURL(findAbove(dirname(fileURLToPath(import.meta.url)), SCHEMA) ?? SCHEMA).href;
}
