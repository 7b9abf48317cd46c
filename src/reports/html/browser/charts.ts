import { groupBy } from '../../../model/group.js';
import { countOf, figure } from '../../../model/words.js';

import { describeTrend, type TrendPoint } from '../../debt/trend.js';
import type { PageScope } from './data.js';
import { facetOf, filterUrl } from './filters.js';
import { emptyNote, type HtmlContent, html, type SafeHtml } from './markup.js';

/** A drawing is stretched to its box, so its labels are HTML, which keeps its size. */
export const SIZE = 1000;
export const GRID_LINES = 4;

/** The least round distance between grid lines that leaves room for `highest`. */
export function gridStep(highest: number): number {
  const least = Math.max(1, highest / GRID_LINES);
  const magnitude = 10 ** Math.floor(Math.log10(least));
  const steps = [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8].map((factor) => factor * magnitude);
  return steps.find((step) => step >= least && Number.isInteger(step)) ?? 10 * magnitude;
}

/** A count holds for its whole day. `values` start at day `from` of the drawing's `days`. */
export function stepPath(values: readonly number[], from: number, days: number, y: (value: number) => number) {
  const x = (index: number) => Math.round(((from + index) / days) * SIZE * 10) / 10;
  const steps = values.map((value, index) => {
    if (index === 0) return `M${x(0)} ${Math.round(y(value))}`;
    return value === values[index - 1] ? '' : `H${x(index)}V${Math.round(y(value))}`;
  });
  return { line: `${steps.join('')}H${x(values.length)}`, start: x(0) };
}

/** The line breaks wherever a project's history begins: that step is no change in the debt. */
export function trendLines(name: 'open' | 'overdue', points: readonly TrendPoint[], top: number): SafeHtml[] {
  return [...groupBy(points, ({ unknown }) => unknown)].map(([unknown, run]) => {
    const values = run.map((point) => point[name]);
    const { line, start } = stepPath(
      values,
      points.indexOf(run[0]),
      points.length,
      (value) => SIZE - (value / top) * SIZE,
    );
    return html`<g class="${name}${unknown ? ' partial' : ''}"><path class="area" d="${line}V${SIZE}H${start}Z"/><path class="line" d="${line}"/></g>`;
  });
}

export const readingOf = ({ day, open, overdue, unknown }: TrendPoint): string =>
  `${day}: ${figure(open)} open, ${figure(overdue)} overdue${unknown ? ` (${countOf(unknown, 'project')} incomplete)` : ''}`;

export function trendChart({ trend }: PageScope): SafeHtml {
  const { points } = trend;
  if (points.length === 0) return emptyNote(describeTrend(trend));
  const step = gridStep(Math.max(...points.map(({ open }) => open)));
  const levels = Array.from({ length: GRID_LINES + 1 }, (_, line) => (GRID_LINES - line) * step);
  const last = points.length - 1;
  const labelled = last % 2 === 0 || last > 30 ? [0, Math.round(last / 2), last] : [0, last];
  const hasOverdue = points.some(({ overdue }) => overdue > 0);
  return html`<p class="legend">
      <span class="key open">Open</span>${hasOverdue && html`<span class="key overdue">Overdue</span>`}
      ${points[0]?.unknown && html`<span class="key partial">Incomplete</span>`}
      <span id="reading"></span>
    </p>
    <div class="chart">
      <div class="levels" aria-hidden="true">${levels.map((level) => html`<span>${figure(level)}</span>`)}</div>
      <div class="plot">
        <svg viewBox="0 0 ${SIZE} ${SIZE}" preserveAspectRatio="none" aria-hidden="true">
          <path class="grid" d="${levels.map((_, line) => `M0 ${(line * SIZE) / GRID_LINES}H${SIZE}`)}"/>
          ${trendLines('open', points, step * GRID_LINES)}
          ${hasOverdue && trendLines('overdue', points, step * GRID_LINES)}
        </svg>
        <div id="day" class="scripted" role="slider" tabindex="0" aria-label="Day of the chart" aria-valuemin="0" aria-valuemax="${last}"></div>
      </div>
      <div class="days" aria-hidden="true">${labelled.map((index) => html`<span>${points[index]?.day}</span>`)}</div>
    </div>
    <p class="caption">${describeTrend(trend)}</p>`;
}

/** Open items on the last of `days` days, scaled from zero. Days that are not known stay blank. */
export function sparkline(values: readonly number[], days: number): HtmlContent {
  if (values.length < 2) return null;
  const top = Math.max(1, ...values);
  const { line, start } = stepPath(values, days - values.length, days, (value) => SIZE - (value / top) * SIZE);
  const label = `From ${figure(values[0] ?? 0)} to ${figure(values.at(-1) ?? 0)} in ${countOf(values.length - 1, 'day')}`;
  return html`<svg class="spark" viewBox="0 0 ${SIZE} ${SIZE}" preserveAspectRatio="none" role="img"><title>${label}</title><path class="area" d="${line}V${SIZE}H${start}Z"/><path d="${line}"/></svg>`;
}

/** A column for each of the last twelve months: what was added above the line, and what was paid below it. */
export function flowChart(scope: PageScope): SafeHtml {
  const { items, data, counts } = scope;
  const [year = 0, month = 0] = data.today.split('-').map(Number);
  const [added, paid] = ['added', 'paid'].map((name) => {
    const facet = facetOf(name, data);
    return groupBy(items, (item) => facet?.(item)[0]);
  });
  const months = Array.from({ length: 12 }, (_, index) => {
    const date = new Date(Date.UTC(year, month - 12 + index));
    const key = date.toISOString().slice(0, 7);
    return {
      key,
      name: date.toUTCString().slice(8, 11),
      added: added?.get(key)?.length ?? 0,
      paid: paid?.get(key)?.length ?? 0,
    };
  });
  const first = months.findIndex((each) => each.added + each.paid > 0);
  if (first < 0) return emptyNote('No item is known to have been added or paid in the last twelve months.');
  const most = Math.max(...months.flatMap((each) => [each.added, each.paid]));
  const columns = months.slice(Math.min(first, 6)).map((each) => {
    const bars = (['added', 'paid'] as const).map((kind) => {
      if (each[kind] === 0) return html`<span></span>`;
      const url = filterUrl(scope, { view: 'ever', [kind]: each.key });
      const label = `${figure(each[kind])} ${kind} in ${each.key}`;
      return html`<a class="count ${kind}" href="${url}" aria-label="${label}"><b>${figure(each[kind])}</b><i style="--share:${(each[kind] / most).toFixed(3)}"></i></a>`;
    });
    return html`<li>${bars}<span class="muted">${each.name}</span></li>`;
  });

  const recent = (view: 'added' | 'paid') =>
    html`<a class="count key ${view}" href="${filterUrl(scope, { view })}"><b>${figure(counts[view])}</b> ${view}</a>`;
  return html`<p class="legend">Last 30 days: ${recent('added')} ${recent('paid')}</p><ul class="flow">${columns}</ul>`;
}
