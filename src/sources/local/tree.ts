import { posix } from 'node:path';
import type { Checkout } from './checkout.js';
import { gitList } from './git.js';

export interface TreeEntry {
  /** From the repository's root. */
  path: string;
  mode: string;
  blob: string;
}

/** Neither a link nor a submodule. */
export const isRegular = (mode: string): boolean => mode.startsWith('100');

/** Turns a path from the repository's root into one from the folder that documents are relative to. */
export const pathInFolder = ({ prefix }: Checkout, path: string): string =>
  prefix === '' ? path : posix.relative(`/${prefix}`, `/${path}`);

export async function listTree({ git }: Checkout, commit: string): Promise<TreeEntry[]> {
  const entries = (await gitList(git, ['ls-tree', '-r', '-t', '-z', commit], '\0')) ?? [];
  return entries.map((entry) => {
    const tab = entry.indexOf('\t');
    const [mode = '', , blob = ''] = entry.slice(0, tab).split(' ');
    return { path: entry.slice(tab + 1), mode, blob };
  });
}
