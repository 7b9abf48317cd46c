import { mkdir, realpath, writeFile } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import { InputError, messageOf } from '../model/errors.js';
import { LocalSource } from '../sources/local/source.js';
import { patternsOf } from '../sync/project.js';
import type { Workspace } from '../sync/workspace.js';
import type { CommandInput } from './flags.js';

export type Format = 'markdown' | 'html' | 'csv' | 'json';

const EXTENSIONS: Record<string, Format> = {
  '.md': 'markdown',
  '.markdown': 'markdown',
  '.html': 'html',
  '.htm': 'html',
  '.csv': 'csv',
  '.json': 'json',
};

export function formatOf({ format, out }: CommandInput): Format {
  if (format !== undefined) return format as Format;
  const named = out === undefined ? 'markdown' : EXTENSIONS[extname(out).toLowerCase()];
  if (!named)
    throw new InputError(`--out ${out} names no format. End it in .md, .html, .csv or .json, or add --format.`);
  return named;
}

/** A report there would overwrite a document, or be taken for one. */
export async function refuseDocument(out: string, { config, projects }: Workspace): Promise<void> {
  const configured = config?.entries.filter(({ repository, organization }) => !repository && !organization) ?? [];
  const sources = [
    ...projects.map(({ source }) => source),
    ...configured.map((entry) => new LocalSource({ root: config?.root ?? '.', patterns: patternsOf(entry) })),
  ];
  const names = [resolve(out), await realpath(out).catch(() => resolve(out))];
  if (sources.some((source) => source instanceof LocalSource && names.some((name) => source.selects(name)))) {
    throw new InputError(`--out ${out} is among the documents that debtsync reads. Write the report elsewhere.`);
  }
}

export async function writeReport(out: string, text: string, format: Format): Promise<void> {
  // Excel takes a file with no byte order mark to be in a legacy code page.
  const mark = format === 'csv' && /\P{ASCII}/u.test(text) ? '\ufeff' : '';
  try {
    await mkdir(dirname(out), { recursive: true });
    await writeFile(out, `${mark}${text}${text.endsWith('\n') ? '' : '\n'}`);
  } catch (error) {
    throw new InputError(`--out ${out} cannot be written: ${messageOf(error)}.`);
  }
}
