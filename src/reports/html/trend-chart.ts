import { figure } from '../../model/words.js';
import { describeTrend, NO_TREND } from '../debt/phrases.js';
import type { Trend, TrendPoint } from '../debt/trend.js';
import { html, type Markup } from './markup.js';

/** The drawing is stretched to its box, so the labels are HTML, which keeps its size. */
const SIZE = 1000;
const GRID_LINES = 4;

/** The least round distance between grid lines that leaves room for `highest`. */
function gridStep(highest: number): number {
  const least = Math.max(1, highest / GRID_LINES);
  const magnitude = 10 ** Math.floor(Math.log10(least));
  const steps = [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8].map((factor) => factor * magnitude);
  return steps.find((step) => step >= least && Number.isInteger(step)) ?? 10 * magnitude;
}

function series(name: 'open' | 'overdue', points: readonly TrendPoint[], top: number): Markup {
  const y = (point: TrendPoint) => Math.round(SIZE - (point[name] / top) * SIZE);
  const x = (index: number) => Math.round((index / (points.length - 1)) * SIZE);
  const line = points.map((point, index) => (index === 0 ? `M0 ${y(point)}` : `H${x(index)}V${y(point)}`)).join('');
  return html`<path class="area ${name}" d="${line}V${SIZE}H0Z"/><path class="line ${name}" d="${line}"/>`;
}

const readingOf = ({ day, open, overdue }: TrendPoint): string =>
  `${day}: ${figure(open)} open, ${figure(overdue)} overdue`;

export function trendChart(trend: Trend): Markup {
  const { points } = trend;
  if (points.length === 0) return html`<p class="empty">${NO_TREND}</p>`;
  const step = gridStep(Math.max(...points.map(({ open }) => open)));
  const levels = Array.from({ length: GRID_LINES + 1 }, (_, line) => (GRID_LINES - line) * step);
  const last = points.length - 1;
  const labelled = last % 2 === 0 || last > 30 ? [0, Math.round(last / 2), last] : [0, last];
  const hasOverdue = points.some(({ overdue }) => overdue > 0);
  return html`<p class="legend">
      <span class="key open">Open</span>${hasOverdue && html`<span class="key overdue">Overdue</span>`}
      <span id="reading"></span>
    </p>
    <div class="chart">
      <div class="levels" aria-hidden="true">${levels.map((level) => html`<span>${figure(level)}</span>`)}</div>
      <div class="plot">
        <svg viewBox="0 0 ${SIZE} ${SIZE}" preserveAspectRatio="none" aria-hidden="true">
          <path class="grid" d="${levels.map((_, line) => `M0 ${(line * SIZE) / GRID_LINES}H${SIZE}`)}"/>
          ${series('open', points, step * GRID_LINES)}
          ${hasOverdue && series('overdue', points, step * GRID_LINES)}
        </svg>
        <input id="day" class="scripted" type="range" max="${last}" value="${last}" aria-label="Day of the chart"
          data-readings="${points.map(readingOf).join('|')}">
      </div>
      <div class="days" aria-hidden="true">${labelled.map((index) => html`<span>${points[index]?.day}</span>`)}</div>
    </div>
    <p class="caption">${describeTrend(trend)}</p>`;
}
