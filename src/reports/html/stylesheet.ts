const PALETTE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f5f6f8, #0e1116);
  --card: light-dark(#ffffff, #171b22);
  --rule: light-dark(#e1e4ea, #2a303a);
  --edge: light-dark(#858d9b, #6b7585);
  --text: light-dark(#1a1f29, #e6e9ef);
  --muted: light-dark(#5a6373, #9aa4b4);
  --blue: light-dark(#2257c9, #7fabff);
  --red: light-dark(#b8232f, #ff8c8c);
  --amber: light-dark(#875200, #f0b74f);
  --green: light-dark(#17703c, #5fd08a);
}`;

const FRAME = `
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  max-width: 1360px; margin: 0 auto; padding: 28px 24px;
  background: var(--page); color: var(--text);
  font: 14px/1.45 system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif;
  font-variant-numeric: tabular-nums; overflow-wrap: break-word;
}
h1, h2, p, ul, dl, dd { margin: 0; padding: 0; }
h1 { font-size: 24px; letter-spacing: -.01em; }
h1 span { color: var(--muted); font-weight: 400; }
h2 { margin-bottom: 12px; font-size: 15px; scroll-margin-top: 24px; }
ul { list-style: none; }
a { color: inherit; text-decoration-color: var(--edge); text-underline-offset: 3px; }
a:hover { color: var(--blue); text-decoration-color: currentColor; }
:focus-visible { outline: 2px solid var(--blue); outline-offset: 2px; border-radius: 3px; }
header { display: flex; flex-wrap: wrap; gap: 12px; align-items: end; }
header > div { flex: 1 1 280px; min-width: 0; }
header select { max-width: min(240px, 60vw); }
h1:focus-visible { outline: 0; }
main { margin: 20px 0 16px; }
#overview { display: grid; grid-template-columns: repeat(12, minmax(0, 1fr)); gap: 16px; margin: 16px 0; }
#overview > * { grid-column: span 12; }
section, .tile { padding: 16px 18px; background: var(--card); border: 1px solid var(--rule); border-radius: 10px; }
input, select, button {
  height: 34px; max-width: 100%; padding: 0 10px; font: inherit; color: var(--text);
  background: var(--card); border: 1px solid var(--edge); border-radius: 6px;
}
button, summary { cursor: pointer; }
summary::marker, ::placeholder { color: var(--muted); }
time, .late { white-space: nowrap; }
.skip { position: absolute; top: -60px; padding: 8px 12px; background: var(--card); }
.skip:focus { top: 4px; }
.muted, .caption, .empty, .id, footer, label { color: var(--muted); }
.caption, footer { font-size: 13px; }
.late { color: var(--red); }
.gap { padding: 10px 14px; border-left: 3px solid var(--amber); background: color-mix(in srgb, var(--amber) 10%, var(--card)); }
.gap .scroll { max-height: 130px; }
.name { display: inline-block; max-width: 100%; }
.scroll { max-height: 330px; margin: -4px; padding: 4px; overflow: auto; }
.scroll.tall { max-height: 440px; }
.badge {
  padding: 1px 7px; border-radius: 10px; font-size: 12px; font-weight: 600; white-space: nowrap;
  color: var(--muted); background: color-mix(in srgb, currentColor 11%, transparent);
}
.P0, .error { color: var(--red); }
.P1, .warning { color: var(--amber); }
.P2, .info { color: var(--blue); }
@media (min-width: 700px) {
  #overview > .narrow, #overview > .half { grid-column: span 6; }
}
@media (min-width: 1000px) {
  #overview > .two-thirds { grid-column: span 8; }
  #overview > .third { grid-column: span 4; }
}`;

const PANELS = `
.tiles { display: flex; flex-wrap: wrap; gap: 12px; }
.tiles + .caption { margin-top: 8px; }
.tile { flex: 1 1 96px; min-width: fit-content; padding: 12px 14px; text-decoration: none; }
.tile:hover { border-color: var(--blue); }
.tile b { display: block; font-size: 28px; line-height: 1.25; letter-spacing: -.02em; }
.tile span, .tile.zero b { color: var(--muted); white-space: nowrap; }
.tile.overdue b { color: var(--red); }
.tile.upcoming b, .tile.drifted b { color: var(--amber); }
.tile.done b { color: var(--green); }
.bars { display: grid; grid-template-columns: fit-content(50%) 1fr auto auto; gap: 0 8px; }
.bars li { grid-column: span 4; }
.bars li:has(a), .bars a:first-child { display: grid; grid-template-columns: subgrid; align-items: center; }
.bars a:first-child { grid-column: span 3; padding: 7px 0; text-decoration: none; }
.bars a > :first-child { overflow-wrap: anywhere; }
.bars b { text-align: right; white-space: nowrap; }
.bars .late { font-size: 13px; }
.bars .late b { font-weight: 400; }
.share b { font-size: 28px; line-height: 1.25; }
.share { margin-bottom: 6px; }
.bar { display: flex; height: 14px; }
.bar i { background: var(--blue); }
.bar .overdue { background: var(--red); }
.bar .onTime { background: var(--green); }
.bar .late { background: var(--amber); }
.compare { width: 100%; border-collapse: collapse; text-align: right; }
.compare :is(th, td) { padding: 6px 0 6px 14px; border-bottom: 1px solid var(--rule); white-space: nowrap; }
.compare thead th { position: sticky; top: -4px; z-index: 1; background: var(--card); }
.compare th:first-child {
  position: sticky; left: -4px; min-width: 130px; padding-left: 0; background: var(--card);
  text-align: left; font-weight: 400; white-space: normal;
}
.compare thead th:first-child { z-index: 2; }
.compare th a { display: inline-block; max-width: 42vw; }
.compare .overdue { color: var(--red); font-weight: 600; }
.compare .drifted { color: var(--amber); font-weight: 600; }
.spark { width: 96px; height: 18px; overflow: visible; vertical-align: middle; }
.spark path { fill: none; stroke: var(--blue); stroke-width: 1.5; vector-effect: non-scaling-stroke; }
.spark .area { fill: var(--blue); stroke: none; opacity: .13; }
.all { margin-top: 10px; }
.scroll + .caption { margin-top: 12px; }
th button { height: 24px; padding: 0; border: 0; background: none; color: var(--muted); font-weight: 600; white-space: nowrap; }
th[aria-sort] button { color: var(--text); }
th[aria-sort] button::after { content: " ↑" / ""; }
th[aria-sort=descending] button::after { content: " ↓" / ""; }
.heat { width: 100%; border-spacing: 3px; text-align: center; }
.heat th { font-weight: 400; }
.heat th:first-child { text-align: left; }
.heat .name { max-width: 42vw; }
.heat thead th { position: sticky; top: -4px; color: var(--muted); background: var(--card); font-size: 12px; }
.heat td { width: 12%; padding: 0; white-space: nowrap; }
.heat td a {
  display: block; padding: 6px 4px; border-radius: 5px; color: var(--text); font-weight: 600; text-decoration: none;
  background: color-mix(in srgb, var(--red) calc(10% + var(--heat) * 28%), transparent);
}
.heat td:last-child a { text-decoration: underline var(--edge); }
.rows > li { padding: 7px 0; border-top: 1px solid var(--rule); }
.rows > li:first-child { padding-top: 0; border: 0; }
.dated li { display: flex; gap: 14px; }
.dated time { color: var(--muted); }
.dated li > :nth-child(2) { flex: 1; min-width: 0; }
.dated li > :last-child { white-space: nowrap; }
.waiting, .notes { margin: 4px 0 0 4px; padding-left: 12px; border-left: 2px solid var(--rule); }
.waiting li, .notes li { padding: 2px 0; }`;

const CHART = `
.legend { display: flex; flex-wrap: wrap; gap: 0 16px; color: var(--muted); font-size: 13px; }
.key::before { content: ""; display: inline-block; width: 14px; margin: 0 6px 3px 0; border-top: 3px solid var(--blue); }
.key.overdue::before { border-top: 3px dotted var(--red); }
.key.partial::before { opacity: .35; }
.key.added::before { border-top: 8px solid var(--blue); margin-bottom: 0; }
.key.paid::before { border-top: 8px solid var(--green); margin-bottom: 0; }
.flow { display: flex; gap: 3px; margin-top: 10px; font-size: 11px; text-align: center; white-space: nowrap; }
.flow li { display: grid; flex: 1; min-width: 0; grid-template: 76px 76px auto / minmax(0, 1fr); }
.flow li > :first-child { border-bottom: 1px solid var(--edge); }
.flow a { display: flex; flex-direction: column; align-items: center; justify-content: end; text-decoration: none; }
.flow .paid { flex-direction: column-reverse; justify-content: flex-end; }
.flow i { width: 100%; max-width: 36px; height: calc(2px + var(--share) * 56px); background: var(--blue); }
.flow .paid i { background: var(--green); }
#reading { margin-left: auto; color: var(--text); }
.chart { display: grid; grid-template: 160px auto / auto 1fr; gap: 6px 8px; margin: 16px 0 8px; }
.levels, .days { display: flex; justify-content: space-between; color: var(--muted); font-size: 12px; }
.levels { flex-direction: column; text-align: right; line-height: 0; white-space: nowrap; }
.days { grid-column: 2; }
.plot { position: relative; }
.plot > * { position: absolute; inset: 0; width: 100%; height: 100%; overflow: visible; }
.plot path { fill: none; vector-effect: non-scaling-stroke; }
.plot .open { color: var(--blue); }
.plot .overdue { color: var(--red); stroke-dasharray: 4 2; }
.plot .grid { stroke: var(--rule); }
.plot .line { stroke: currentColor; stroke-width: 2; stroke-linejoin: round; }
.plot .area { fill: currentColor; opacity: .13; }
.plot .partial { opacity: .35; }
.plot .open .line { stroke-linecap: round; }
#day { cursor: crosshair; touch-action: pan-y; }
#day:is(:hover, :focus-visible, .moved)::after { content: ""; position: absolute; inset: 0 auto 0 var(--at); border-left: 1px solid var(--text); }`;

const TABLE = `
#filters { display: flex; flex-wrap: wrap; gap: 10px; align-items: end; margin-bottom: 10px; }
#filters label { display: grid; gap: 2px; font-size: 12px; }
#filters label > * { font-size: 14px; }
#filters select { width: 170px; }
#filters .wide { flex: 1 1 200px; }
#table, #table > * { display: block; }
#table > * > tr { display: grid; grid-template-columns: var(--columns); gap: 4px 14px; padding: 8px 0; border-bottom: 1px solid var(--rule); }
#table > * > tr > * { min-width: 0; padding: 0; text-align: left; }
#table > tbody > tr:hover { background: color-mix(in srgb, var(--blue) 4%, transparent); }
#table .document, #table .project { font-size: 13px; }
#table .drift, #table .details { grid-column: 1 / -1; }
#table .drift { font-size: 13px; }
#table .details { display: none; margin-top: 4px; padding: 10px 14px; border-radius: 6px; background: var(--page); }
#table tr:has([open]) > .details { display: block; }
#table time + span { font-size: 13px; white-space: nowrap; }
#table summary { display: block; position: relative; padding-left: 16px; }
#table summary::before {
  content: ""; position: absolute; top: 7px; left: 2px; width: 6px; height: 6px; rotate: -45deg;
  border: solid var(--muted); border-width: 0 1.5px 1.5px 0;
}
#table [open] summary::before { rotate: 45deg; }
.text:has(+ dl > *) { margin-bottom: 10px; }
.details :is(p, pre, ul, ol, table, blockquote, h3) { margin: 0; }
.details * + :is(p, pre, ul, ol, table, blockquote, h3) { margin-top: 6px; }
.details h3 { font-size: 14px; }
.details :is(ul, ol) { padding-inline-start: 22px; list-style: revert; }
.details .ticked { list-style: "☑ "; }
.details .unticked { list-style: "☐ "; }
.details :is(code, pre) { font: 12.5px ui-monospace, Menlo, Consolas, monospace; }
.details pre { padding: 8px; white-space: pre-wrap; background: var(--card); }
.details blockquote { padding-inline-start: 10px; border-inline-start: 2px solid var(--edge); }
.details table { display: block; overflow-x: auto; border-collapse: collapse; }
.details td { padding: 2px 8px; border: 1px solid var(--rule); }
.details tr:first-child { font-weight: 600; }
dl { display: grid; grid-template-columns: 110px minmax(0, 1fr); gap: 3px 12px; font-size: 13px; }
dt { grid-column: 1; color: var(--muted); }
dd { grid-column: 2; }
.status { white-space: nowrap; }
.status.in_progress { color: var(--blue); }
.status.blocked { color: var(--amber); }
.status.done { color: var(--green); }
.status.dropped, .status.deleted, .status.unsure { color: var(--muted); }
#more { margin-top: 14px; }`;

const NARROW = `
@media screen and (max-width: 999px) {
  #table > * > tr { display: flex; flex-wrap: wrap; gap: 2px 12px; align-items: baseline; }
  .tile { flex-basis: max(96px, 18%); }
  #table td:empty { display: none; }
  #table .item { order: -1; width: 100%; font-weight: 600; }
  #table .drift, #table .details { width: 100%; }
  .dated li { flex-wrap: wrap; gap: 0 8px; }
  .dated li > :nth-child(2) { order: 1; flex: 100%; }
}
@media screen and (max-width: 640px) {
  body { padding: 16px 12px; }
  section { padding: 14px 12px; }
  dl { display: block; }
  .compare { font-size: 13px; }
  .compare :is(th, td) { padding-left: 8px; }
  .compare th:first-child { min-width: 96px; }
  #filters label { flex: 1 1 40%; grid-template-columns: minmax(0, 1fr); }
  #filters select { width: 100%; }
  dt:not(:first-child) { margin-top: 6px; }
}`;

const PRINT = `
@media print {
  :root { color-scheme: light !important; --page: #fff; print-color-adjust: exact; }
  .scripted, .skip { display: none !important; }
  .scroll, .scroll.tall { max-height: none; }
  tr, .third, .half, .two-thirds { break-inside: avoid; }
}`;

export const STYLESHEET = [PALETTE, FRAME, PANELS, CHART, TABLE, NARROW, PRINT].join('\n');

/** Some viewers of build artifacts run no scripts. They get every row, and no dead controls. */
export const WITHOUT_SCRIPT =
  '.scripted { display: none !important; } #table tr[hidden] { display: grid !important; } @media (max-width: 999px) { #table tr[hidden] { display: flex !important; } }';
