import { expect, test } from 'vitest';
import { keepTicks, renderBody } from '../../src/reconcile/issue-body.js';
import { anItem } from '../support/items.js';

const HOME = 'https://github.com/acme/shop/blob/main';
const render = (stated) =>
  renderBody(anItem({ path: 'docs/DEBT.md', ...stated }), { trackerFields: [], webUrl: `${HOME}/` });

test('the body has the text, the fields, the exit criteria and a link to the heading', () => {
  const item = { body: 'It leaks.', id: 'D-1', fields: { Effort: 'M' }, exitCriteria: ['No leak'] };
  expect(render({ ...item, section: ['Debt', 'Soon'], anchor: 'soon' })).toBe(
    [
      'It leaks.',
      '- **ID:** D-1\n- **Effort:** M',
      '**Exit criteria**',
      '- [ ] No leak',
      `From [\`docs/DEBT.md\` › Soon](${HOME}/docs/DEBT.md#soon)`,
    ].join('\n\n'),
  );
});

test.each([
  ['[a](adr/1.md)', `[a](${HOME}/docs/adr/1.md)`],
  ['[a](../src/cart.ts#L3)', `[a](${HOME}/src/cart.ts#L3)`],
  ['[a](/README.md)', `[a](${HOME}/README.md)`],
  ['[a](#later)', `[a](${HOME}/docs/DEBT.md#later)`],
  ['[a]: adr/1.md', `[a]: ${HOME}/docs/adr/1.md`],
  ['[a](https://example.com/x)', '[a](https://example.com/x)'],
  ['`[a](adr/1.md)`', '`[a](adr/1.md)`'],
  ['```\n[a](adr/1.md)\n```', '```\n[a](adr/1.md)\n```'],
])('%j becomes %j', (body, expected) => {
  expect(render({ body }).split('\n\nFrom ')[0]).toBe(expected);
});

test('a tick follows its criterion, and not its position', () => {
  expect(keepTicks('- [ ] New\n- [ ] Old one', '* [X] Old one\n* [ ] Gone')).toBe('- [ ] New\n- [x] Old one');
});
