import { createHash } from 'node:crypto';
import { scopeOf, subjectOf } from '../debt/phrases.js';
import type { DebtReport } from '../debt/report.js';
import { itemTable } from './item-table.js';
import { html, Markup } from './markup.js';
import { blockerList, findingList, headlines, overdueGrid, priorityBars, sectionBars, upcomingList } from './panels.js';
import { SCRIPT } from './script.js';
import { STYLESHEET, WITHOUT_SCRIPT } from './stylesheet.js';
import { trendChart } from './trend-chart.js';

/** The browser itself holds the page to no network use, and to no script but ours. */
const POLICY = [
  "default-src 'none'",
  "style-src 'unsafe-inline'",
  'img-src data:',
  `script-src 'sha256-${createHash('sha256').update(SCRIPT).digest('base64')}'`,
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

const panel = (width: 'third' | 'half' | 'two-thirds', heading: string, content: Markup): Markup =>
  html`<section class="${width}"><h2>${heading}</h2>${content}</section>`;

/** One file that needs nothing else. */
export function renderHtml(report: DebtReport): string {
  return html`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${POLICY}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta name="referrer" content="no-referrer">
      <link rel="icon" href="data:,">
      <title>Technical debt: ${subjectOf(report)}, ${report.today}</title>
      <style>${new Markup(STYLESHEET)}</style>
      <noscript><style>${new Markup(WITHOUT_SCRIPT)}</style></noscript>
    </head>
    <body>
      <a class="skip" href="#items">Skip to the items</a>
      <header>
        <div><h1>Technical debt <span>${subjectOf(report)}</span></h1><p class="muted">${scopeOf(report)}</p></div>
        <label class="scripted">Theme <select id="theme" autocomplete="off">
          <option value="">System</option><option value="light">Light</option><option value="dark">Dark</option>
        </select></label>
      </header>
      <main>
        ${report.gaps.map((gap) => html`<p class="gap">${gap}</p>`)}
        ${headlines(report)}
        ${panel('two-thirds', 'Open debt over time', trendChart(report.trend))}
        ${panel('third', 'Open by priority', priorityBars(report))}
        ${panel('half', 'Overdue by owner and priority', overdueGrid(report))}
        ${panel('half', 'Upcoming targets', upcomingList(report))}
        ${panel('third', 'Open by section', sectionBars(report))}
        ${panel('third', 'Dependencies', blockerList(report))}
        ${panel('third', 'Other findings', findingList(report))}
        <section><h2 id="items" tabindex="-1">Items</h2>${itemTable(report)}</section>
      </main>
      <footer>Written by debtsync.</footer>
      <script type="module">${new Markup(SCRIPT)}</script>
    </body>
    </html>`.text;
}
