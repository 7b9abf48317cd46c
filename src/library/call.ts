import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { suggest } from '../config/suggest.js';
import { isDay } from '../model/day.js';
import { InputError } from '../model/errors.js';
import { listOf } from '../model/words.js';
import { overridesSchema } from '../sync/handlers.js';
import type { Options, Resolved } from './options.js';

const common = z.object({
  cwd: z.string(),
  // Not `z.record`, which takes only plain objects, and `process.env` is none.
  env: z.object({}),
  config: z.string(),
  project: z.string(),
  today: z.string().refine(isDay, 'Write a real day as YYYY-MM-DD'),
});
const reading = common.extend({ paths: z.array(z.string()) });
const running = common.extend({ item: z.string(), signal: z.instanceof(AbortSignal), onProgress: z.function() });
const syncing = running.extend(overridesSchema.shape);

/** What each function of the library takes. */
export const OPTIONS = {
  scan: reading.extend({ explain: z.boolean() }),
  check: reading.extend({ base: z.string() }),
  plan: syncing.extend({ digest: z.boolean() }),
  sync: syncing.extend({ deferDigest: z.boolean() }),
  pull: running.extend({ dryRun: z.boolean() }),
  report: reading,
  history: common.omit({ today: true }).extend({ run: z.string(), item: z.string() }),
  undo: running.extend({ run: z.string(), dryRun: z.boolean() }),
};

/** An unknown option is refused: `sync({ dryRun: true })` must not go on to write. */
function resolveOptions<Given extends Options>(schema: z.ZodObject, given: Given): Resolved<Given> {
  const known = Object.keys(schema.shape);
  const [issue] = schema.partial().strict().safeParse(given).error?.issues ?? [];
  if (issue?.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const hint = suggest(key, known) ?? `The options here are ${listOf(known, known.length)}.`;
    throw new InputError(`${key} is not an option. ${hint}`);
  }
  if (issue) throw new InputError(`${issue.path.join('.') || 'The argument'} is not valid. ${issue.message}.`);
  const cwd = resolve(given.cwd ?? '.');
  if (!isFolder(cwd)) throw new InputError(`cwd is not a folder: ${cwd}.`);
  return { ...given, cwd, env: given.env ?? {} };
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Checks a caller's options, and gives the result as the command would print it: with no `undefined` or shared object. */
export async function call<Given extends Options, Result>(
  schema: z.ZodObject,
  given: Given,
  task: (input: Resolved<Given>) => Promise<Result>,
): Promise<Result> {
  const input = resolveOptions(schema, given);
  try {
    return JSON.parse(JSON.stringify(await task(input))) as Result;
  } catch (error) {
    // The variable may well be set in the caller's process.
    if (given.env || !(error instanceof InputError) || !error.message.includes('environment variable')) throw error;
    throw new InputError(`${error.message} The library sees only its env option: pass env: process.env.`);
  }
}
