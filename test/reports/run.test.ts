import { stripVTControlCharacters } from 'node:util';
import { describe, expect, it } from 'vitest';
import { renderRunMarkdown } from '../../src/reports/run-markdown.js';
import { renderCheck } from '../../src/reports/terminal/findings.js';
import { renderRun } from '../../src/reports/terminal/run.js';
import { alignRows, createStyle, plainStyle, truncate, widthOf } from '../../src/reports/terminal/style.js';
import { anItem } from '../support/items.js';
import { aChange, aFinding, aRun, WEB_URL } from './samples.js';

const many = (length, make) => Array.from({ length }, (_, index) => make(index));
const issue = { ref: '#7', url: 'https://github.example/acme/shop/issues/7' };
const busy = {
  items: [anItem({ id: 'TD-1', issue })],
  changes: [
    aChange({ type: 'close', item: 'gone', title: 'Old API', outcome: 'held', reason: 'Over the limit.' }),
    aChange({ type: 'update', fields: ['target', 'field:Effort'] }),
  ],
  findings: [aFinding()],
  webUrl: WEB_URL,
};

describe.each([
  ['in the terminal', (run) => renderRun(run, plainStyle)],
  ['as a job summary', renderRunMarkdown],
])('a run %s', (_, render) => {
  it('is only its summary on a quiet night', () => {
    const text = render(aRun({ items: [anItem()] }));
    expect(text).toMatch(/1 item: no changes; no findings\.$/);
    expect(text).not.toContain('shop');
  });

  it('says what was done, what was held and why, and that it is incomplete', () => {
    const text = render(aRun(busy));
    expect(text).toMatch(/updated.*#7.*Replace the cart cache.*target, Effort/);
    expect(text).toMatch(/close held.*Old API.*Over the limit\./s);
    expect(text).toContain('1 item: 1 held, 1 updated; 1 error. The run is incomplete.');
  });

  it('names a project that failed, and the cause', () => {
    const text = render(aRun({}, { name: 'blog', error: 'GitHub refused the token.' }));
    expect(text).toMatch(/blog.*GitHub refused the token\./s);
    expect(text).toContain('1 project failed.');
  });

  it('gives a shared reason once, and counts what it leaves out', () => {
    const text = render(aRun({ changes: many(1200, () => aChange({ outcome: 'held', reason: 'Over the limit.' })) }));
    expect(text.match(/Over the limit/g)).toHaveLength(1);
    expect(text).toContain('… and 1,150 more');
  });

  it('does not let a thousand findings of one rule hide one of another', () => {
    const findings = [...many(1000, () => aFinding()), aFinding({ rule: 'conflict', line: 9000 })];
    expect(render(aRun({ findings }))).toContain('conflict');
  });

  it('prints no control character from a document or a service', () => {
    const text = 'a\u001b[2J\u0007\u009b\u202e\rb';
    const [changes, findings] = [[aChange({ title: text, reason: text })], [aFinding({ path: text, message: text })]];
    const rendered = render(aRun({ name: text, changes, findings, error: text }));
    expect(rendered.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
  });
});

describe('a job summary', () => {
  it('links findings to their lines', () => {
    expect(renderRunMarkdown(aRun(busy))).toContain(`[DEBT.md:3](${WEB_URL}DEBT.md?plain=1#L3)`);
  });

  it('stays under the size at which GitHub would drop it', () => {
    const findings = many(50, () => aFinding({ message: 'x'.repeat(400) }));
    const text = renderRunMarkdown(aRun(...many(100, (index) => ({ name: `p${index}`, findings }))));
    expect(Buffer.byteLength(text)).toBeLessThan(1024 * 1024);
    expect(text).toMatch(/… and \d+ more projects\.$/);
  });
});

describe('the terminal', () => {
  it('gets the same layout in colour as without', () => {
    const painted = renderRun(aRun(busy), createStyle({ color: true }));
    expect(painted).toContain('\u001b[');
    expect(stripVTControlCharacters(painted)).toBe(renderRun(aRun(busy), plainStyle));
  });

  it("gets a brake's reason once, although it is also a finding", () => {
    const findings = [aFinding({ rule: 'brake', message: 'Over the limit.' })];
    expect(renderRun(aRun({ ...busy, findings }), plainStyle).match(/Over the limit/g)).toHaveLength(1);
  });

  it('gets no line wider than itself', () => {
    const long = 'a few more words '.repeat(20);
    const run = aRun({ changes: [aChange({ title: long })], findings: [aFinding({ message: long })] });
    const lines = renderRun(run, createStyle({ columns: 60 })).split('\n');
    expect(Math.max(...lines.map(widthOf))).toBeLessThanOrEqual(60);
  });

  it('gets columns aligned by cells, not by characters', () => {
    const rows = [
      ['技術', '', 'a'],
      ['debts', '', 'b'],
    ];
    expect(alignRows(rows)).toEqual(['技術   a', 'debts  b']);
    expect(truncate('👩‍🔧👩‍🔧👩‍🔧', 5)).toBe('👩‍🔧👩‍🔧…');
  });

  it('gets a check by document and line, then its summary', () => {
    const findings = [
      aFinding({ path: 'b.md', message: 'Third.' }),
      aFinding({ path: 'a.md', line: 10, message: 'Second.' }),
      aFinding({ path: 'a.md', line: 9, rule: 'overdue', severity: 'warning', message: 'First.' }),
    ];
    const outcome = { findings, items: 5, documents: 2, base: { ref: 'main', known: 4, changes: [] } };
    expect(renderCheck(outcome, plainStyle).split('\n')).toEqual([
      'a.md:9   warning  overdue        First.',
      'a.md:10  error    missing-field  Second.',
      '',
      'b.md:3  error  missing-field  Third.',
      '',
      '5 items in 2 documents: 2 errors, 1 warning since main (4 older findings not shown).',
    ]);
  });
});
