import { createHash } from 'node:crypto';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { describe, expect, it } from 'vitest';
import { readDocuments } from '../../src/documents/read.js';
import { renderCsv } from '../../src/reports/debt/csv.js';
import { renderJson } from '../../src/reports/debt/json.js';
import { renderMarkdown } from '../../src/reports/debt/markdown.js';
import { renderItemText } from '../../src/reports/html/item-text.js';
import { renderHtml } from '../../src/reports/html/page.js';
import { anItem } from '../support/items.js';
import { aFinding, reportOf, WEB_URL } from './samples.js';

const issue = { ref: '#7', url: 'https://github.example/acme/shop/issues/7' };
const items = [
  anItem({ id: 'TD-1', priority: 'P0', owners: ['Ana'], target: '2026-12-20', issue }),
  anItem({ id: 'TD-2', title: 'Split the mailer', line: 9, target: '2026-12-26', dependsOn: ['DEBT.md#TD-1'] }),
  anItem({ id: 'TD-3', title: 'Drop the old API', line: 12, status: 'blocked' }),
  anItem({ id: 'TD-4', title: 'Pin the runner', line: 15, status: 'done' }),
];
const report = reportOf(items, { webUrl: WEB_URL, findings: [aFinding({ item: 'DEBT.md#TD-2', line: 9 })] });

/** A report with `text` wherever a document's words can go. */
function reportSaying(text) {
  const words = { title: text, owners: [text], section: [text], milestone: text, body: text, exitCriteria: [text] };
  const item = anItem({
    id: 'A',
    ...words,
    fields: { [text]: text },
    target: '2026-01-01',
    issue: { ref: text, url: text },
  });
  const waiting = anItem({ id: 'B', ...words, dependsOn: [item.key] });
  const findings = [aFinding({ item: item.key, path: text, message: text })];
  return reportOf([item, waiting], { name: text, findings }, { gaps: [text] });
}

describe('the Markdown report', () => {
  const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
  const sectionOf = (heading) => renderMarkdown(report).split(`## ${heading}\n\n`)[1].split('\n\n')[0];

  it('opens with the headline counts', () => {
    expect(renderMarkdown(report)).toContain('4 items in 1 document, as of 2026-12-25.');
    expect(renderMarkdown(report)).toContain('| 3 | 1 | 1 | 2 | 2 | 1 | 1 |');
  });

  it('lists each open item once, with links to its line and its issue', () => {
    expect(sectionOf('Overdue').split('\n')).toEqual([
      '| Priority | Item | Owner | Target | Issue |',
      '| --- | --- | --- | --- | --- |',
      `| P0 | [TD-1 Replace the cart cache](${WEB_URL}DEBT.md?plain=1#L3) | Ana | 2026-12-20 (5 days late) | [#7](${issue.url}) |`,
    ]);
    expect(sectionOf('Upcoming targets')).toMatch(/TD-2 .*2026-12-26 \(tomorrow\)/);
    expect(sectionOf('Open with no target')).toMatch(/TD-3 .*Blocked/);
    expect(sectionOf('Dependencies')).toMatch(/TD-1 .*5 days late.*TD-2/);
    expect(sectionOf('Overdue by owner and priority')).toContain('| Ana | 1 | 1 |');
    expect(sectionOf('Findings')).toContain('missing-field');
  });

  it('has no items of its own, should it be read as a document', () => {
    const [document] = readDocuments([{ path: 'DEBT.md', bytes: Buffer.from(renderMarkdown(report)) }]);
    expect(document).toMatchObject({ items: [], diagnostics: [] });
  });

  it('gives the place in words where there is nothing to link to', () => {
    expect(renderMarkdown(reportOf(items))).toContain('| DEBT.md:12 |');
  });

  it("keeps a document's words as text", () => {
    const markdown = renderMarkdown(reportSaying('a | <b>*c*</b> ![d](e) `f`\n# @everyone #12'));
    const nodes = nodesOf(unified().use(remarkParse).use(remarkGfm).parse(markdown));
    expect(nodes.filter(({ type }) => /link|image|emphasis|inlineCode/.test(type))).toEqual([]);
    expect(nodes.filter(({ type, value }) => type === 'html' && !value.startsWith('<!-- debtsync'))).toEqual([]);
    for (const { children: rows } of nodes.filter(({ type }) => type === 'table')) {
      expect(new Set(rows.map((row) => row.children.length)).size).toBe(1);
    }
    expect(markdown).not.toMatch(/@everyone|#12/);
  });
});

describe('the CSV report', () => {
  const titleCell = (title) =>
    /^shop,DEBT.md#A,A,(.*),open,/m.exec(renderCsv(reportOf([anItem({ id: 'A', title })])))[1];

  it('has a row for every item, finished or not', () => {
    const [header, first, ...others] = renderCsv(report).split('\r\n');
    const row = Object.fromEntries(header.split(',').map((name, index) => [name, first.split(',')[index]]));
    expect(row).toMatchObject({ id: 'TD-1', priority: 'P0', days_overdue: '5', line: '3', issue_url: issue.url });
    expect(others.map((line) => line.split(',')[2])).toEqual(['TD-2', 'TD-3', 'TD-4', undefined]);
  });

  it.each([
    ['=1+1', "'=1+1"],
    ['+1', "'+1"],
    ['-1', "'-1"],
    ['@SUM(A1)', "'@SUM(A1)"],
    ['\t=1', "' =1"],
    ['\r=1', "' =1"],
    ['\u0000=1', "'=1"],
    ['＝1', "'＝1"],
    ['a;=1', `"a;'=1"`],
    ['a, "b"', '"a, ""b"""'],
    ['a\n=1', 'a =1'],
    ['1 + 1 = 2', '1 + 1 = 2'],
  ])('writes %j as %s', (title, cell) => {
    expect(titleCell(title)).toBe(cell);
  });

  it('guards every column', () => {
    expect(renderCsv(reportSaying('=A1'))).not.toMatch(/(^|,)"?=/m);
  });
});

describe('the JSON report', () => {
  it('holds the counts, and the items as they were read', () => {
    expect(JSON.parse(renderJson(report))).toMatchObject({
      version: 1,
      today: '2026-12-25',
      counts: { open: 3, overdue: 1, all: 4 },
      overdueByOwner: [{ owner: 'Ana', total: 1, byPriority: { P0: 1 } }],
      byProject: [{ name: 'shop', open: 3, overdue: 1, drifted: 0, added: 0, paid: 0 }],
      projects: [{ name: 'shop', items }],
    });
  });

  it('loses no character, and prints none that a terminal would obey', () => {
    const title = 'a\u001b[2J\u009b\u202eb';
    const json = renderJson(reportOf([anItem({ title })]));
    expect(JSON.parse(json).projects[0].items[0].title).toBe(title);
    expect(json).toMatch(/^[\n -~]*$/);
  });
});

describe('the HTML report', () => {
  it('links to lines and issues, and loads nothing', () => {
    const page = renderHtml(report);
    expect(page).toContain(`<a href="${WEB_URL}DEBT.md?plain=1#L3">DEBT.md:3</a>`);
    expect(page).toContain(`<a href="${issue.url}">#7</a>`);
    expect(page).not.toMatch(/\ssrc=|url\(|@import|<link(?! rel="icon" href="data:,")/);
  });

  it('allows its own script and no other', () => {
    const page = renderHtml(report).replaceAll('&#39;', "'");
    const script = /<script type="module">(.*)<\/script>/s.exec(page)[1];
    expect(page).toContain(`script-src 'sha256-${createHash('sha256').update(script).digest('base64')}';`);
    expect(page).toContain("default-src 'none'");
  });

  it("keeps a document's words as text", () => {
    const page = renderHtml(reportSaying("\"><blink id='x'>&lt;\u202e"));
    expect(page).toContain('&#34;&#62;&#60;blink id=&#39;x&#39;&#62;&#38;lt;');
    expect(page).not.toMatch(/<blink|\u202e/);
  });

  it('does not call an unread document clean', () => {
    const [page] = renderHtml(reportOf([], { unread: ['DEBT.md'] })).split('<script');
    expect(page).toContain('DEBT.md of shop could not be read in full. The counts may be too low.');
    expect(page).not.toMatch(/Nothing is (overdue|open)|<b>0</);
  });

  it.each([
    ['plain text', 'plain text'],
    ['**a** `<b>`', '<p><strong>a</strong> <code>&#60;b&#62;</code></p>'],
    ['- [x] a', '<ul><li class="ticked"><p>a</p></li></ul>'],
    ['```\na\n  b\n```', '<pre>a<br>  b</pre>'],
    ['[a](../b.md)', '<p><a href="https://github.example/acme/shop/blob/main/b.md">a</a></p>'],
    ['[a](javascript:b)', '<p>a</p>'],
    ['![a](https://example.com/b.png)', '<p><a href="https://example.com/b.png">a</a></p>'],
    ['<script>a</script><!-- b -->', '&#60;script&#62;a&#60;/script&#62;'],
    ['>'.repeat(50), `<pre>${'&#62;'.repeat(50)}</pre>`],
  ])("renders an item's Markdown: %j", (markdown, wanted) => {
    expect(renderItemText(markdown, `${WEB_URL}docs/DEBT.md`)).toBe(wanted);
  });

  it('links to the web alone', () => {
    expect(renderHtml(reportSaying('javascript:void 0'))).not.toContain('href="javascript');
  });

  it('says so where there is nothing to show', () => {
    const [page] = renderHtml(reportOf([])).split('<script');
    for (const words of ['Nothing is open', 'Nothing is overdue', 'No past is known']) expect(page).toContain(words);
    expect(page).not.toMatch(/NaN|undefined|Infinity/);
  });
});
