import fc from 'fast-check';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { describe, expect } from 'vitest';
import { descriptionWriter } from '../../../src/trackers/linear/text.js';
import { it } from './it.js';
import { SETTLED } from './workbench.js';

const write = descriptionWriter(['ENG', 'OPS']);
const PROFILE = 'https://linear.app/acme/profiles/maria';

describe('a description', () => {
  it.for([
    ['Ask @maria or @acme/platform.', 'Ask `@maria` or `@acme/platform`.'],
    ['See ENG-1 and ops-22.', 'See `ENG-1` and `ops-22`.'],
    [`Ask ${PROFILE}.`, `Ask \`${PROFILE}\`.`],
    [`Ask <${PROFILE}>`, `Ask \`${PROFILE}\``],
    [`Ask [Maria](${PROFILE})`, `Ask Maria (\`${PROFILE}\`)`],
    ['[ENG-1](https://example.com/ENG-1)', '[`ENG-1`](https://example.com/ENG-1)'],
    ['In docs/notes.md and run.py', 'In `docs/notes.md` and `run.py`'],
    ['Return Vec<String>, as a < b', 'Return Vec\\<String>, as a < b'],
    ['a <!-- hidden\nnote --> b', 'a  b'],
    ['ENG<!-- -->-1, \\ENG-2 and ENG\\-3', '`ENG-1`, \\\\`ENG-2` and `ENG-3`'],
    ['<details>\nENG-1\n</details>', '\\<details>\n`ENG-1`\n\\</details>'],
    [`[m]: ${PROFILE}`, `\\[m]: \`${PROFILE}\``],
    ['A stray ` and ENG-1', 'A stray \\` and `ENG-1`'],
    ['`a`ENG-1', '`a` `ENG-1`'],
    ['````\n```\nENG-1\n````\nENG-2', '````\n```\nENG-1\n````\n`ENG-2`'],
  ])('holds %j as text', ([given, sent]) => {
    expect(write(given)).toBe(sent);
  });

  it.for([
    'UTF-8, DEBT-004 and STRENG-1 are no keys, and maria@example.com is no mention.',
    'Run:\n\n    close ENG-1 <now>',
    '`ENG-1` and ``a ` notes.md``',
    '```html\n<!-- ENG-1 --><b>\n```',
    'https://example.com/browse/ENG-1/notes.md and <maria@example.com>',
    '![a chart](https://example.com/a.png "Load") and https://linear.app/docs',
  ])('leaves %j alone', (given) => {
    expect(write(given)).toBe(given);
  });

  it('leaves no key or address of Linear outside code, whatever it is made of', () => {
    const pieces = [
      'ENG-1',
      PROFILE,
      'notes.md',
      '\n```\n',
      '[a](',
      '[a]: ',
      '<b>',
      '<!--',
      '-->',
      '- ',
      ...'`[]()<>\\*_@. \n'.split(''),
    ];
    const exposed = ({ type, value, url, children = [] }) =>
      (['text', 'html'].includes(type) && /(?<![a-z\d])ENG-1(?![a-z\d])|linear\.app/i.test(value)) ||
      url?.startsWith(PROFILE) ||
      children.some(exposed);
    const parser = unified().use(remarkParse);
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 12, size: 'max' }).map((some) => some.join(''));
    const holds = fc.property(texts, (text) => {
      const sent = write(text);
      expect(exposed(parser.parse(sent)), sent).toBe(false);
    });
    fc.assert(holds, { numRuns: 1000, seed: 1 });
  });
});

describe("Linear's rewriting", () => {
  const ITEM = {
    title: 'Replace the cart cache',
    body: '- It drops [some] writes,\nunder load\n- See https://example.com/a_b, ENG-1 and notes.md <!-- old -->',
    exitCriteria: ['No lost writes', 'The flag is gone'],
  };
  const edit = ({ maria, linear }, change) =>
    maria.edit('ENG-1', { description: change(linear.issue('ENG-1').description) });

  it('is no drift, even when a person saves the text again', async ({ shop, bench, linear, workspace }) => {
    await shop.create([ITEM]);
    expect(linear.issue('ENG-1').description).toContain('* It drops \\[some\\] writes, under load');
    expect(await shop.amend('ENG-1', ITEM)).toMatchObject(SETTLED);
    edit(bench, (text) => text);
    expect(await shop.amend('ENG-1', ITEM)).toMatchObject(SETTLED);
    expect(workspace.get('Issue', 'ENG-1').mentions).toEqual([]);
  });

  it.for([
    ['drops', 'keeps'],
    ['(<https://example.com/a_b>)', '(<https://example.com/c>)'],
  ])("does not hide a person's change of %s", async ([from, to], { shop, bench }) => {
    await shop.create([ITEM]);
    edit(bench, (text) => text.replace(from, to));
    expect((await shop.amend('ENG-1', ITEM)).disputes).toEqual(['drift body']);
  });

  it('keeps a tick through a change to the text', async ({ shop, bench, linear }) => {
    await shop.create([ITEM]);
    edit(bench, (text) => text.replace('[ ] No lost', '[x] No lost'));
    expect(await shop.amend('ENG-1', ITEM)).toMatchObject(SETTLED);
    await shop.amend('ENG-1', { ...ITEM, body: 'Reworded.' });
    expect(linear.issue('ENG-1').description).toMatch(/^Reworded.*\[X\] No lost writes\n\* \[ \] The flag/s);
  });
});
