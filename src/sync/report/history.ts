import { setImmediate } from 'node:timers/promises';
import { readDocuments } from '../../documents/read.js';
import { isFinished } from '../../model/item.js';
import type { SourceFile } from '../../model/source.js';
import type { PastDebt } from '../../reports/debt/trend.js';
import { LocalSource } from '../../sources/local/source.js';
import type { ReadProject } from '../workspace.js';

/** Each version has to be read like any document, so large documents get fewer. */
const BYTES_TO_READ = 1_000_000;
const VERSIONS = { least: 4, most: 120 };

/** Oldest first; empty when the documents are not in a checkout. */
export async function historyOf({ source, snapshot, entry, optionsFor }: ReadProject): Promise<PastDebt[]> {
  if (!(source instanceof LocalSource)) return [];
  const size = snapshot.files.reduce((sum, { bytes }) => sum + bytes.length, 1);
  const limit = Math.min(VERSIONS.most, Math.max(VERSIONS.least, Math.floor(BYTES_TO_READ / size)));
  const timeZone = entry?.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;

  const read = new Map<Uint8Array, PastDebt['targets'] | null>();
  const targetsIn = (file: SourceFile) => {
    if (!read.has(file.bytes)) {
      const [document] = readDocuments([file], optionsFor);
      const open = document?.readable ? document.items.filter(({ status }) => !isFinished(status)) : null;
      read.set(file.bytes, open?.map(({ target }) => target) ?? null);
    }
    return read.get(file.bytes) ?? null;
  };

  const history: PastDebt[] = [];
  for (const { day, files } of await source.history({ timeZone, limit })) {
    const targets = files.map(targetsIn);
    // A version that cannot be read in full would show as debt paid off.
    if (!targets.includes(null)) history.push({ day, targets: targets.flat() });
    // Progress is drawn by a timer, which needs a turn.
    await setImmediate();
  }
  return history;
}
