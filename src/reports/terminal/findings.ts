import { byPlace, type Finding } from '../../model/finding.js';
import { groupBy } from '../../model/group.js';
import { countOf } from '../../model/words.js';
import { clean, placeOf, tallyFindings } from '../wording.js';
import { alignRows, type Style } from './style.js';

const COLORS = { error: 'red', warning: 'yellow', info: 'cyan' } as const;

/** Each finding has its own `path:line`, which terminals and editors turn into a link. */
export function findingLines(findings: readonly Finding[], style: Style, indent = ''): string[] {
  const rows = findings.map((finding) => {
    const { severity, rule, message } = finding;
    return [style.dim(clean(placeOf(finding))), style[COLORS[severity]](severity), style.bold(rule), clean(message)];
  });
  if (Number.isFinite(style.columns)) {
    // Beside three columns, a terminal leaves a sentence too little room.
    return rows.flatMap(([place, severity, rule, message = '']) => [
      `${indent}${severity} ${rule}  ${place}`.trimEnd(),
      ...alignRows([[message]], { indent: `${indent}  `, columns: style.columns }),
    ]);
  }
  return alignRows(rows, { indent });
}

type DebtTotals = Record<'added' | 'paid' | 'putOff', number>;

export interface CheckOutcome {
  findings: readonly Finding[];
  items: number;
  documents: number;
  /** With `--base`: the ref, how many findings were there already, and what each project's debt gains and loses. */
  base: { ref: string; known: number; changes: readonly DebtTotals[] } | null;
}

function summarizeDebt(changes: readonly DebtTotals[]): string {
  const [added, paid, putOff] = (['added', 'paid', 'putOff'] as const).map((name) =>
    changes.reduce((sum, change) => sum + change[name], 0),
  );
  return added || paid || putOff ? ` Debt: ${added} added, ${paid} paid, ${putOff} put off.` : '';
}

export function summarizeCheck({ findings, items, documents, base }: CheckOutcome): string {
  const scope = `${countOf(items, 'item')} in ${countOf(documents, 'document')}`;
  if (!base) return `${scope}: ${tallyFindings(findings)}.`;
  const known = base.known > 0 ? ` (${countOf(base.known, 'older finding')} not shown)` : '';
  return `${scope}: ${tallyFindings(findings)} since ${clean(base.ref)}${known}.${summarizeDebt(base.changes)}`;
}

export function renderCheck(outcome: CheckOutcome, style: Style): string {
  const byDocument = groupBy(outcome.findings.toSorted(byPlace), ({ path }) => path);
  const blocks = [...byDocument.values()].map((findings) => findingLines(findings, style).join('\n'));
  return [...blocks, style.bold(summarizeCheck(outcome))].join('\n\n');
}
