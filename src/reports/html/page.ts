import { createHash } from 'node:crypto';
import { figure } from '../../model/words.js';
import { scopeOf, subjectOf } from '../debt/phrases.js';
import type { DebtReport } from '../debt/report.js';
import { inView } from '../debt/tallies.js';
import { type PageScope, scopeTo } from './browser/data.js';
import { columnsOf, ITEM_COLUMNS, itemRow, PAGE_SIZE } from './browser/item-table.js';
import { type PackedPage, unpackPage } from './browser/main.js';
import { html, SafeHtml } from './browser/markup.js';
import { overview } from './browser/panels.js';
import { pageJson } from './page-data.js';
import { SCRIPT } from './script.js';
import { STYLESHEET, WITHOUT_SCRIPT } from './stylesheet.js';

/** The browser itself holds the page to no network use, and to no script but ours. */
const POLICY = [
  "default-src 'none'",
  "style-src 'unsafe-inline'",
  'img-src data:',
  `script-src 'sha256-${createHash('sha256').update(SCRIPT).digest('base64')}'`,
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** For viewers that run no scripts. Each is a second copy of its item, so a large report writes only the first. */
const ROWS_WITHOUT_SCRIPT = 1000;

function itemTable(scope: PageScope): SafeHtml {
  const columns = columnsOf(scope.data);
  const items = inView(scope.items, 'all');
  const rows = items
    .slice(0, ROWS_WITHOUT_SCRIPT)
    .map((item, index) =>
      itemRow(scope, item, columns, { hasDetails: true, isHidden: index >= PAGE_SIZE || !item.views.includes('open') }),
    );
  const headings = columns.map(
    (name) => html`<th scope="col"><button type="button" data-sort="${name}">${ITEM_COLUMNS[name][0]}</button></th>`,
  );
  const select = (name: string, label: string) => html`<label>${label} <select name="${name}"></select></label>`;
  const rest = items.length - rows.length;
  return html`<form id="filters" class="scripted" role="search">
      <label class="wide">Search <input name="q" type="search" placeholder="Press / to search" autocomplete="off"></label>
      ${select('view', 'Show')} ${select('priority', 'Priority')} ${select('owner', 'Owner')} ${select('section', 'Section')}
      <button id="clear" type="button">Clear</button>
    </form>
    <p class="caption"><span id="count" role="status"></span> <span id="hints" aria-live="polite"></span></p>
    <table id="table" aria-labelledby="items" style="--columns:${columns.map((name) => ITEM_COLUMNS[name][1]).join(' ')}">
      <thead><tr>${headings}</tr></thead>
      <tbody>${rows}</tbody>
    </table>
    ${rest > 0 && html`<noscript><p class="gap">Allow scripts to see the other ${figure(rest)} items.</p></noscript>`}
    <button id="more" type="button" hidden>Show more</button>`;
}

/** One file that needs nothing else. */
export function renderHtml(report: DebtReport): string {
  const json = pageJson(report);
  const scope = scopeTo(unpackPage(JSON.parse(json) as PackedPage), '');
  const { projects, items } = scope;
  return html`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${POLICY}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta name="referrer" content="no-referrer">
      <link rel="icon" href="data:,">
      <title>Technical debt: ${subjectOf(projects)}, ${report.today}</title>
      <style>${new SafeHtml(STYLESHEET)}</style>
      <noscript><style>${new SafeHtml(WITHOUT_SCRIPT)}</style></noscript>
    </head>
    <body>
      <a class="skip" href="#items">Skip to the items</a>
      <header>
        <div>
          <h1 tabindex="-1">Technical debt <span id="subject">${subjectOf(projects)}</span></h1>
          <p id="scope" class="muted">${scopeOf(inView(items, 'all'), report.today)}</p>
        </div>
        ${
          projects.length > 1 &&
          html`<label class="scripted">Project <select name="project" autocomplete="off">
            <option value="">All projects</option>${projects.map(({ name }) => html`<option value="${name}">${name}</option>`)}
          </select></label>`
        }
        <label class="scripted">Theme <select id="theme" autocomplete="off">
          <option value="">System</option><option value="light">Light</option><option value="dark">Dark</option>
        </select></label>
      </header>
      <main>
        ${report.gaps.length > 0 && html`<div class="gap" role="note"><div class="scroll">${report.gaps.map((gap) => html`<p>${gap}</p>`)}</div></div>`}
        <div id="overview">${overview(scope)}</div>
        <section><h2 id="items" tabindex="-1">Items</h2>${itemTable(scope)}</section>
      </main>
      <footer>Written by debtsync.</footer>
      <script id="data" type="application/json">${new SafeHtml(json)}</script>
      <script type="module">${new SafeHtml(SCRIPT)}</script>
    </body>
    </html>`.text;
}
