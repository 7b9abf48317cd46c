import { chmod, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { InputError, messageOf } from '../../model/errors.js';
import type { SourceFile } from '../../model/source.js';

/** Gives a file new bytes in one step, unless it has changed since it was read. */
export async function replaceFile(root: string, before: SourceFile, bytes: Uint8Array): Promise<void> {
  let draft: string | undefined;
  try {
    const file = await realpath(resolve(root, before.path));
    draft = `${file}.debtsync-${process.pid}`;
    await writeFile(draft, bytes, { flag: 'wx' });
    await chmod(draft, (await stat(file)).mode);
    if (!(await readFile(file)).equals(before.bytes)) throw new Error('it changed meanwhile. Run the command again');
    await rename(draft, file);
  } catch (error) {
    if (draft) await rm(draft, { force: true });
    throw new InputError(`${before.path} was not edited: ${messageOf(error)}.`);
  }
}

/** Writes a new file, and never over one that is there. */
export async function createFile(root: string, { path, bytes }: SourceFile): Promise<void> {
  await writeFile(resolve(root, path), bytes, { flag: 'wx' }).catch((error: unknown) => {
    throw new InputError(`${path} was not written: ${messageOf(error)}.`);
  });
}
