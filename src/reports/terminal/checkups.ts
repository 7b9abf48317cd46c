import type { Checkup } from '../../model/checkup.js';
import { countOf } from '../../model/words.js';
import { clean } from '../wording.js';
import { alignRows, type Style } from './style.js';

export interface CheckupGroup {
  heading: string;
  checkups: Checkup[];
}

const COLORS = { ok: 'green', warning: 'yellow', failed: 'red' } as const;

function summarize(checkups: readonly Checkup[]): string {
  const count = (wanted: Checkup['verdict']) => checkups.filter(({ verdict }) => verdict === wanted).length;
  const warnings = count('warning') > 0 ? `, with ${countOf(count('warning'), 'warning')}` : '';
  if (count('failed') === 0) return `Every test passed${warnings}. Next: debtsync plan`;
  return `${countOf(count('failed'), 'test')} failed${warnings}.`;
}

export function renderCheckups(groups: readonly CheckupGroup[], style: Style): string {
  const blocks = groups.map(({ heading, checkups }) => {
    const rows = checkups.map(({ verdict, subject, message }) => [
      style[COLORS[verdict]](verdict),
      clean(subject),
      clean(message),
    ]);
    return [style.bold(clean(heading)), ...alignRows(rows, { indent: '  ', columns: style.columns })].join('\n');
  });
  return [...blocks, style.bold(summarize(groups.flatMap(({ checkups }) => checkups)))].join('\n\n');
}
