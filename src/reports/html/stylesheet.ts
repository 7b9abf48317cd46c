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
[hidden] { display: none; }
body {
  max-width: 1280px; margin: 0 auto; padding: 28px 24px;
  background: var(--page); color: var(--text);
  font: 14px/1.45 system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif;
  font-variant-numeric: tabular-nums; overflow-wrap: anywhere;
}
h1, h2, p, ul, dl, dd { margin: 0; padding: 0; }
h1 { font-size: 24px; letter-spacing: -.01em; }
h1 span { color: var(--muted); font-weight: 400; }
h2 { margin-bottom: 12px; font-size: 15px; scroll-margin-top: 24px; }
ul { list-style: none; }
a { color: inherit; text-decoration-color: var(--edge); text-underline-offset: 3px; }
a:hover { color: var(--blue); text-decoration-color: currentColor; }
:focus-visible { outline: 2px solid var(--blue); outline-offset: 2px; border-radius: 3px; }
header { display: flex; flex-wrap: wrap; gap: 12px; align-items: end; justify-content: space-between; }
main { display: grid; grid-template-columns: repeat(12, minmax(0, 1fr)); gap: 16px; margin: 20px 0 16px; }
main > * { grid-column: span 12; }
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
.gap { padding: 10px 14px; border-left: 3px solid var(--amber); background: var(--card); }
.scroll { max-height: 330px; margin: -4px; padding: 4px; overflow: auto; }
.badge {
  padding: 1px 7px; border-radius: 10px; font-size: 12px; font-weight: 600; white-space: nowrap;
  color: var(--muted); background: color-mix(in srgb, currentColor 11%, transparent);
}
.P0, .error { color: var(--red); }
.P1, .warning { color: var(--amber); }
.P2, .info { color: var(--blue); }
@media (min-width: 860px) {
  .two-thirds { grid-column: span 8; }
  .half { grid-column: span 6; }
  .third { grid-column: span 4; }
}`;

const PANELS = `
.tiles { display: flex; flex-wrap: wrap; gap: 12px; }
.tile { flex: 1 1 104px; padding: 12px 16px; text-decoration: none; }
.tile:hover { border-color: var(--blue); }
.tile b { display: block; font-size: 28px; line-height: 1.25; letter-spacing: -.02em; }
.tile span, .tile.zero b { color: var(--muted); white-space: nowrap; }
.tile.overdue b { color: var(--red); }
.tile.upcoming b { color: var(--amber); }
.tile.done b { color: var(--green); }
.bars { display: grid; grid-template-columns: fit-content(55%) 1fr auto auto; gap: 0 8px; }
.bars li, .bars a { grid-column: span 4; }
.bars li:has(a), .bars a { display: grid; grid-template-columns: subgrid; align-items: center; }
.bars a { padding: 7px 0; text-decoration: none; }
.bars b { text-align: right; white-space: nowrap; }
.bars .late { font-size: 13px; }
.bar { display: flex; height: 14px; }
.bar i { background: var(--blue); }
.bar .overdue { background: var(--red); }
.heat { width: 100%; border-spacing: 3px; text-align: center; }
.heat th { font-weight: 400; }
.heat th:first-child { text-align: left; }
.heat thead th { position: sticky; top: -4px; color: var(--muted); background: var(--card); font-size: 12px; }
.heat td { width: 12%; padding: 0; white-space: nowrap; }
.heat td a {
  display: block; padding: 6px 4px; border-radius: 5px; color: var(--text); font-weight: 600; text-decoration: none;
  background: color-mix(in srgb, var(--red) calc(10% + var(--heat) * 28%), transparent);
}
.rows > li { padding: 7px 0; border-top: 1px solid var(--rule); }
.rows > li:first-child { padding-top: 0; border: 0; }
.dated li { display: flex; gap: 14px; }
.dated time { color: var(--muted); }
.dated li > :nth-child(2) { flex: 1; }
.dated li > :last-child { white-space: nowrap; }
.waiting, .notes { margin: 4px 0 0 4px; padding-left: 12px; border-left: 2px solid var(--rule); }
.waiting li, .notes li { padding: 2px 0; }`;

const CHART = `
.legend { display: flex; flex-wrap: wrap; gap: 0 16px; color: var(--muted); font-size: 13px; }
.key::before { content: ""; display: inline-block; width: 14px; margin: 0 6px 3px 0; border-top: 3px solid var(--blue); }
.key.overdue::before { border-top: 3px dotted var(--red); }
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
#day { appearance: none; margin: 0; padding: 0; border: 0; background: none; opacity: 0; cursor: crosshair; }
#day:hover, #day:focus-visible { opacity: 1; }
#day::-webkit-slider-thumb { appearance: none; width: 1px; height: 160px; background: var(--text); }
#day::-moz-range-thumb { width: 1px; height: 160px; border: 0; background: var(--text); }`;

const TABLE = `
#filters { display: flex; flex-wrap: wrap; gap: 10px; align-items: end; margin-bottom: 10px; }
#filters label { display: grid; gap: 2px; font-size: 12px; }
#filters label > * { font-size: 14px; }
#filters select { max-width: 200px; }
#filters .wide { flex: 1 1 200px; }
.sideways { margin: 0 -4px; padding: 0 4px; overflow-x: auto; }
#table { width: 100%; min-width: 760px; border-collapse: collapse; }
#table th, #table td { padding: 8px 16px 8px 0; border-bottom: 1px solid var(--rule); text-align: left; }
#table td { vertical-align: top; overflow-wrap: break-word; }
#table td:has(details, .bare) { width: var(--item-width); overflow-wrap: anywhere; }
#table tbody tr:hover { background: color-mix(in srgb, var(--blue) 5%, transparent); }
#table th button {
  height: 24px; padding: 0; border: 0; background: none; color: var(--muted); font-weight: 600; white-space: nowrap;
}
#table th button::after { content: " ↑" / ""; visibility: hidden; }
#table th[aria-sort] button { color: var(--text); }
#table th[aria-sort] button::after { visibility: visible; }
#table th[aria-sort=descending] button::after { content: " ↓" / ""; }
#table time + span { font-size: 13px; white-space: nowrap; }
#table summary, .bare { display: block; position: relative; padding-left: 16px; }
#table summary::before {
  content: ""; position: absolute; top: 7px; left: 2px; width: 6px; height: 6px; rotate: -45deg;
  border: solid var(--muted); border-width: 0 1.5px 1.5px 0;
}
#table [open] summary::before { rotate: 45deg; }
dl { display: grid; grid-template-columns: 96px 1fr; gap: 3px 12px; margin: 8px 0 4px 16px; font-size: 13px; }
dt { grid-column: 1; color: var(--muted); }
dd { grid-column: 2; }
.status { white-space: nowrap; }
.status.in_progress { color: var(--blue); }
.status.blocked { color: var(--amber); }
.status.done { color: var(--green); }
.status.dropped { color: var(--muted); }
#more { margin-top: 14px; }`;

const NARROW = `
@media screen and (max-width: 640px) {
  body { padding: 16px 12px; }
  .dated li { flex-wrap: wrap; gap: 0 8px; }
  .dated li > :nth-child(2) { order: 1; flex: 100%; }
  #table, #table thead, #table tbody { display: block; min-width: 0; }
  #table tr:not([hidden]) { display: flex; flex-wrap: wrap; gap: 2px 12px; padding: 8px 0; border-bottom: 1px solid var(--rule); }
  #table th, #table td { padding: 0; border: 0; overflow-wrap: anywhere; }
  #table td:empty { display: none; }
  #table td:has(details, .bare) { order: -1; width: 100%; font-weight: 600; }
  dl { grid-template-columns: 80px 1fr; font-weight: 400; }
}`;

const PRINT = `
@media print {
  :root { color-scheme: light !important; --page: #fff; print-color-adjust: exact; }
  .scripted, .skip { display: none !important; }
  .scroll { max-height: none; }
  #table { min-width: 0; }
  tr, .third, .half, .two-thirds { break-inside: avoid; }
}`;

export const STYLESHEET = [PALETTE, FRAME, PANELS, CHART, TABLE, NARROW, PRINT].join('\n');

/** Some viewers of build artifacts run no scripts. They get every row, and no dead controls. */
export const WITHOUT_SCRIPT = '.scripted { display: none !important; } tr[hidden] { display: table-row; }';
