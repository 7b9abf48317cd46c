import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

let id: string | undefined;

/** A hash of the program's own files. A version number would not do: nobody raises it for a new rule of the reader. */
export function buildId(): string {
  if (id !== undefined) return id;
  const root = fileURLToPath(new URL('../..', import.meta.url));
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /(?<!\.d)\.(?:js|ts|json)$/.test(name),
  );
  const hash = createHash('sha256').update(process.versions.v8);
  for (const name of files.sort()) hash.update(readFileSync(join(root, name)));
  id = hash.digest('hex');
  return id;
}
