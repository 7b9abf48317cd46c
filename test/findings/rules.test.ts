import { describe, expect, it } from 'vitest';
import { RULES } from '../../src/findings/registry.js';
import { aDocument, anItem } from '../support/items.js';
import { inspect } from './inspect.js';

const item = (id, stated = {}) => anItem({ id, title: `Task ${id}`, line: id.charCodeAt(0), ...stated });
const one = (stated, rest = {}) => ({ items: [item('A', stated)], ...rest });
const on = (...ids) => ({ dependsOn: ids.map((id) => `DEBT.md#${id}`) });
const many = (...items) => ({ items });
const tracker = (stated, id = 'A') => ({
  tracked: { [`DEBT.md#${id}`]: { target: null, slips: 0, createdOn: '2026-01-01', closedOn: null, ...stated } },
});
const document = (stated, items = [item('A')]) => ({ documents: [aDocument(items, stated)] });
const requiring = (...require) => ({ options: { require } });
const released = (milestone, ...tags) => one({ milestone }, { tags });
const citing = (body, stated = {}) =>
  one({ path: 'docs/DEBT.md', body, ...stated }, { files: ['docs/DEBT.md', 'docs/plans/a.md', 'src/cart.ts'] });
const asking = { options: { unsure: 'ask' } };
const question = { id: 'q', text: 'Are these items?', line: 2, guess: 'none', choices: [] };
const people = { people: { '@maria': { github: 'maria' } } };

/** By rule: what it does, the project, and a part of each message that it must give. */
const CASES = {
  overdue: [
    ['fires the day after the target', one({ target: '2026-12-24' }), ['is 1 day overdue (target 2026-12-24)']],
    ['waits on the day itself', one({ target: '2026-12-25' }), []],
    ['counts across years', one({ target: '2023-12-25' }), ['1,096 days overdue']],
    ['fires on a blocked item', one({ target: '2026-12-01', status: 'blocked' }), ['24 days']],
    ['spares a done item', one({ target: '2026-12-01', status: 'done' }), []],
    ['spares a dropped item', one({ target: '2026-12-01', status: 'dropped' }), []],
    ['spares an undated item', one({}), []],
    ['uses a date set only on the issue', one({}, tracker({ target: '2026-12-20' })), ['2026-12-20 in the tracker']],
    ['leaves a closed issue to drift', one({ target: '2026-12-01' }, tracker({ closedOn: '2026-11-30' })), []],
    ['leaves a postponed issue to drift', one({ target: '2026-12-01' }, tracker({ postponedTo: '2027-03-01' })), []],
    [
      'fires once the later day has passed too',
      one({ target: '2026-12-01' }, tracker({ postponedTo: '2026-12-20' })),
      ['5 days overdue (due 2026-12-20 in the tracker)'],
    ],
    ['spares an unsure item under ask', one({ target: '2026-12-01', sure: false }, asking), []],
    ['fires on an unsure item under create', one({ target: '2026-12-01', sure: false }), ['24 days']],
    [
      'fires on an unsure item that has an issue',
      one({ target: '2026-12-01', sure: false }, { ...asking, ...tracker({}) }),
      ['24 days'],
    ],
    ["prefers the document's date", one({ target: '2027-06-01' }, tracker({ target: '2026-12-20' })), []],
  ],
  'due-soon': [
    ['says today', one({ target: '2026-12-25' }), ['is due today']],
    ['leaves a closed issue to drift', one({ target: '2026-12-26' }, tracker({ closedOn: '2026-12-20' })), []],
    ['leaves a postponed issue to drift', one({ target: '2026-12-26' }, tracker({ postponedTo: '2026-12-28' })), []],
    ['says tomorrow', one({ target: '2026-12-26' }), ['is due tomorrow']],
    ['includes the last day of its window', one({ target: '2027-01-01' }), ['in 7 days (2027-01-01)']],
    ['stops past its window', one({ target: '2027-01-02' }), []],
    ['takes another window', one({ target: '2027-01-20' }, { options: { dueSoonDays: 30 } }), ['in 26 days']],
    ['leaves a late item to overdue', one({ target: '2026-12-24' }), []],
    ['spares a done item', one({ target: '2026-12-26', status: 'done' }), []],
  ],
  'revisit-due': [
    ['fires on the day', one({ revisitOn: '2026-12-25' }), ['revisited on 2026-12-25']],
    ['leaves a closed issue to drift', one({ revisitOn: '2026-12-01' }, tracker({ closedOn: '2026-12-20' })), []],
    ['waits until then', one({ revisitOn: '2026-12-26' }), []],
    ['spares a dropped item', one({ revisitOn: '2026-01-01', status: 'dropped' }), []],
  ],
  slipping: [
    ['allows two slips', one({}, tracker({ slips: 2 })), []],
    ['fires on the third', one({}, tracker({ slips: 3 })), ['put off 3 times']],
    ['takes another limit', one({}, { ...tracker({ slips: 1 }), options: { maxSlips: 0 } }), ['put off 1 time.']],
    ['spares a done item', one({ status: 'done' }, tracker({ slips: 9 })), []],
  ],
  'milestone-released': [
    ['matches a tag with a v', released('0.4.0', 'v0.3.0', 'v0.4.0'), ['(tag v0.4.0)']],
    ['reads "Before"', released('Before 0.4.0', '0.4.0'), ['(tag 0.4.0)']],
    ['ignores trailing zeros', released('v2', 'release/2.0.0'), ['(tag release/2.0.0)']],
    ['reads a version with a remark', released('1.2 (spring)', 'v1.2.0'), ['(tag v1.2.0)']],
    ['matches a named tag', released('Aurora', 'aurora'), ['(tag aurora)']],
    ['does not take 1.10 for 1.1', released('1.10', 'v1.1.0', 'v1.1'), []],
    ['does not count a release candidate', released('1.2.0', 'v1.2.0-rc.1'), []],
    ["does not count another package's tag", released('1.2.0', 'cart@1.2.0'), []],
    ['does not take a phase for a version', released('Phase 2', 'v2.0.0'), []],
    ['spares work meant for after a release', released('after 1.0', 'v1.0.0'), []],
    ['spares a whole series', released('1.x', 'v1.0.0'), []],
    ['spares a done item', one({ milestone: '1.0', status: 'done' }, { tags: ['v1.0'] }), []],
    ['is silent outside a repository', one({ milestone: '1.0' }), []],
  ],
  'missing-field': [
    ['spares an unsure item under ask', one({ sure: false }, { options: { unsure: 'ask', require: ['owner'] } }), []],
    ['requires nothing by default', one({}), []],
    [
      'names each missing field',
      one({}, requiring('owner', 'target', 'priority', 'exitCriteria')),
      ['no owner', 'no target', 'no priority', 'no exit criteria'],
    ],
    [
      'is content with all of them',
      one(
        { owners: ['@maria'], target: '2027-06-01', priority: 'P2', exitCriteria: ['It is gone'] },
        requiring('owner', 'target', 'priority', 'exitCriteria'),
      ),
      [],
    ],
    [
      'wants the target in the document',
      one({}, { ...requiring('target'), ...tracker({ target: '2027-06-01' }) }),
      ['no target'],
    ],
    ['names a field listed twice once', one({}, requiring('owner', 'owner')), ['no owner']],
    ['spares a done item', one({ status: 'done' }, requiring('owner')), []],
  ],
  'duplicate-id': [
    [
      'fires on the later holder',
      many(item('A'), item('a', { title: 'Other' })),
      ['"a Other" has the same ID as "Task A"'],
    ],
    ['spares items without IDs', many(anItem(), anItem({ line: 9 })), []],
    [
      'lets each document number its own',
      { documents: [aDocument([item('A')]), aDocument([item('A', { path: 'OTHER.md' })])] },
      [],
    ],
  ],
  'unknown-owner': [
    ['names only the unlisted', one({ owners: ['@maria', '@li'] }, people), ['@li']],
    ['ignores case and the @', one({ owners: ['Maria'] }, people), []],
    ['is silent when nobody is listed', one({ owners: ['@li'] }), []],
    ['spares a done item', one({ owners: ['@li'], status: 'done' }, people), []],
  ],
  'missing-file': [
    ['fires on a path in code', citing('The loop in `src/basket.ts:40` is slow.'), ['cites src/basket.ts,']],
    ['fires on a path in a field', citing('', { fields: { Location: 'src/basket.ts' } }), ['src/basket.ts']],
    ['fires on a relative link', citing('See [the plan](plans/b.md#top).'), ['cites plans/b.md,']],
    ['names a file cited twice once', citing('`src/basket.ts:1`\n`src/basket.ts:9`'), ['src/basket.ts']],
    ['spares files that are there', citing('`src/cart.ts`, [a](plans/a.md), [b](../src/cart.ts), [c](/src)'), []],
    ['spares a link written from the root', citing('[cart](src/cart.ts)'), []],
    ['spares a file yet to be written', citing('Create `src/basket.ts`.'), []],
    ['spares a link to a file yet to be written', citing('Write [the runbook](runbook.md).'), []],
    ['fires on a reference beside a plan', citing('Add retries; see [the plan](plans/b.md).'), ['plans/b.md']],
    ['spares an order', citing('Document the steps in docs/release.md.'), []],
    ['does not take a noun for an order', citing('The build in src/make.ts is slow.'), ['src/make.ts']],
    ['spares a file in the future tense', citing('The helpers will live in `src/money.ts`.'), []],
    ['spares a list under a lead-in', citing('Files to create:\n\n- `src/a.ts`\n- `src/b.ts`'), []],
    ['fires after that list', citing('New files:\n- `src/a.ts`\n\nAffected:\n- `src/b.ts`'), ['src/b.ts']],
    ['spares a section of remedies', citing('#### Suggested fix\n\nOne client, `src/client.ts`.'), []],
    ['spares a wrapped sentence', citing('We want to create a shared client in\n`src/client.ts`.'), []],
    ['spares a file that the title creates', citing('`src/a.ts` holds the limits.', { title: 'Create src/a.ts' }), []],
    ['spares a file that the criteria create', citing('Where: src/a.ts', { exitCriteria: ['src/a.ts exists'] }), []],
    ['spares the place of planned work', citing('', { title: 'Write a runbook', fields: { File: 'docs/run.md' } }), []],
    ['fires on what planned work says is there', citing('src/a.ts is slow.', { title: 'Add a cache' }), ['src/a.ts']],
    ['fires on a line of a file, even in a plan', citing('Add a lock at `src/a.ts:40`.'), ['src/a.ts']],
    [
      'spares a file that a dependency creates',
      {
        items: [item('A', { body: 'Call src/a.ts.', ...on('B') }), item('B', { body: 'Create src/a.ts.' })],
        files: ['src/cart.ts'],
      },
      [],
    ],
    ['spares one in another language', citing('1. 创建`src/basket.ts`'), []],
    ['spares a deferred file', citing('src/basket.ts is deferred.'), []],
    ['spares a remedy', citing('**Next:** port it to src/basket.ts', { fields: { Fix: 'Use src/bag.ts' } }), []],
    ['spares a step of the fix', citing('- [ ] `src/basket.ts`'), []],
    ['spares a folder that is not ours', citing('It comes from `lodash/fp.js`.'), []],
    ['spares URLs and anchors', citing('[a](https://example.com/src/x.ts) [b](#top) https://example.com/src/y.ts'), []],
    ['spares globs', citing('All of `src/**/*.ts` and `src/{a,b}.ts`.'), []],
    ['spares a fenced example', citing('```\nsrc/basket.ts\n```'), []],
    ['spares a link out of the repository', citing('[other](../../other/README.md)'), []],
    ['spares a done item', citing('`src/basket.ts`', { status: 'done' }), []],
    ['is silent outside a repository', one({ body: '[plan](plan.md)' }), []],
  ],
  'unknown-dependency': [
    ['names each', one({ unknownDependencies: ['TD-8', 'TD-9'] }), ['"TD-8"', '"TD-9"']],
    ['spares a done item', one({ unknownDependencies: ['TD-8'], status: 'done' }), []],
  ],
  'circular-dependency': [
    ['fires on an item that needs itself', one(on('A')), ['depends on itself, so']],
    [
      'fires once for a circle, and not for what leads into it',
      many(item('D', on('B')), item('A', on('B')), item('B', on('C')), item('C', on('A'))),
      ['"A Task A" depends on itself through "B Task B" and "C Task C"'],
    ],
    [
      'tells two joined circles apart',
      many(item('A', on('B')), item('B', on('A', 'C')), item('C', on('D')), item('D', on('C'))),
      ['"A Task A" depends', '"C Task C" depends'],
    ],
    ['spares a diamond', many(item('A', on('B', 'C')), item('B', on('D')), item('C', on('D')), item('D')), []],
    ['spares a circle through a done item', many(item('A', on('B')), item('B', { ...on('A'), status: 'done' })), []],
    [
      'follows a chain deeper than the call stack',
      { items: Array.from({ length: 20_000 }, (_, n) => item(`N${n}`, { line: n, ...on(`N${(n + 1) % 20_000}`) })) },
      ['19996 more'],
    ],
  ],
  'done-before-dependency': [
    ['fires', many(item('A', { ...on('B'), status: 'done' }), item('B')), ['is done, but depends on "B Task B"']],
    ['spares a dropped item', many(item('A', { ...on('B'), status: 'dropped' }), item('B')), []],
    [
      'spares a dropped dependency',
      many(item('A', { ...on('B'), status: 'done' }), item('B', { status: 'dropped' })),
      [],
    ],
  ],
  'due-before-dependency': [
    [
      'gives both days',
      many(item('A', { ...on('B'), target: '2027-02-01' }), item('B', { target: '2027-03-01' })),
      ['is due on 2027-02-01, but depends on "B Task B", which is due on 2027-03-01'],
    ],
    [
      'uses a date set only on the issue',
      {
        ...many(item('A', { ...on('B'), target: '2027-02-01' }), item('B')),
        ...tracker({ target: '2027-03-01' }, 'B'),
      },
      ['2027-03-01'],
    ],
    [
      'allows the same day',
      many(item('A', { ...on('B'), target: '2027-02-01' }), item('B', { target: '2027-02-01' })),
      [],
    ],
    ['spares an undated dependency', many(item('A', { ...on('B'), target: '2027-02-01' }), item('B')), []],
    [
      'spares a done dependency',
      many(item('A', { ...on('B'), target: '2027-02-01' }), item('B', { target: '2027-03-01', status: 'done' })),
      [],
    ],
  ],
  unblocked: [
    [
      'fires once all are finished',
      many(item('A', on('B')), item('B', { status: 'done' })),
      ['"B Task B" is finished'],
    ],
    ['waits for the last', many(item('A', on('B', 'C')), item('B', { status: 'done' }), item('C')), []],
    [
      'waits for an unknown one',
      many(item('A', { ...on('B'), unknownDependencies: ['Z'] }), item('B', { status: 'done' })),
      [],
    ],
    [
      'spares an item under way',
      many(item('A', { ...on('B'), status: 'in_progress' }), item('B', { status: 'done' })),
      [],
    ],
    ['spares an item that never waited', one({}), []],
    [
      'lasts 14 days',
      many(item('A', on('B')), item('B', { status: 'done', closedOn: '2026-12-11' })),
      ['free to start'],
    ],
    ['ends after that', many(item('A', on('B')), item('B', { status: 'done', closedOn: '2026-12-10' })), []],
    [
      'takes the day from the issue',
      { ...many(item('A', on('B')), item('B', { status: 'done' })), ...tracker({ closedOn: '2026-10-01' }, 'B') },
      [],
    ],
    [
      'goes on while the item calls itself blocked',
      many(item('A', { ...on('B'), status: 'blocked' }), item('B', { status: 'done', closedOn: '2026-01-01' })),
      ['is marked blocked, but may be free to start'],
    ],
  ],
  'review-due': [
    ['fires the day after', document({ reviewOn: '2026-12-24' }), ['DEBT.md was due for review on 2026-12-24']],
    ['waits on the day itself', document({ reviewOn: '2026-12-25' }), []],
  ],
  'review-undated': [
    ['asks for a date', { ...document({}), options: { reviewEvery: 'quarter' } }, ['does not say when it last was']],
    [
      'counts from the last update',
      { ...document({ updatedOn: '2026-12-01' }), options: { reviewEvery: 'quarter' } },
      [],
    ],
  ],
  'stale-document': [
    ['allows 180 days', document({ updatedOn: '2026-06-28' }), []],
    ['fires after that', document({ updatedOn: '2026-06-27' }), ['181 days ago']],
    [
      'takes another age',
      { ...document({ updatedOn: '2026-12-01' }), options: { staleAfterDays: 14 } },
      ['24 days ago'],
    ],
    ['spares a record of finished work', document({ updatedOn: '2020-01-01' }, [item('A', { status: 'done' })]), []],
    ['spares a document with no date', document({}), []],
  ],
  'open-questions': [
    [
      'fires once for a document',
      { ...document({ questions: [question, question] }, [item('A', { sure: false }), item('B')]), ...asking },
      [
        'DEBT.md has 2 questions about which lines are items. Run "debtsync review" to answer. Until then, 1 possible item gets no issue.',
      ],
    ],
    ['is silent under create', document({ questions: [question] }), []],
    ['is silent with no question', one({}, asking), []],
  ],
  diagnostic: [
    ["passes on the reader's words", document({ diagnostics: [{ line: 7, message: 'Odd date.' }] }), ['Odd date.']],
    ['is silent without any', document({}), []],
  ],
  'unreadable-document': [
    [
      'gives the reason',
      one({}, { snapshot: { unreadable: [{ path: 'OLD.md', reason: 'permission denied.' }] } }),
      ['OLD.md cannot be read: permission denied. Until'],
    ],
    ['fires on a document read in part', document({ readable: false }), ['cannot be read in full']],
    ['spares a readable one', document({}), []],
  ],
  'missing-document': [
    ['names the pattern', one({}, { snapshot: { unmatched: ['plans/*.md'] } }), ['No file matches plans/*.md']],
    ['is silent when all match', one({}), []],
  ],
  'no-items': [
    ['names the documents', many(), ['No items were found in DEBT.md']],
    ['fires with no document', { documents: [] }, ['no document was read']],
    ['counts unsure items', one({ sure: false }, asking), []],
    ['counts finished items', one({ status: 'done' }), []],
  ],
  'empty-document': [
    ['names the empty one', { documents: [aDocument([item('A')]), aDocument([], { path: 'B.md' })] }, ['in B.md']],
    ['leaves an empty project to no-items', many(), []],
    ['leaves an unreadable one alone', { documents: [aDocument([item('A')]), aDocument([], { readable: false })] }, []],
  ],
};

describe.each(RULES.map(({ name }) => name))('%s', (rule) => {
  it.each(CASES[rule])('%s', async (_, project, parts) => {
    const findings = await inspect({ ...project, options: { ...project.options, rules: { [rule]: 'warning' } } });
    const messages = findings.filter((finding) => finding.rule === rule).map(({ message }) => message);
    expect(messages).toEqual(parts.map((part) => expect.stringContaining(part)));
  });
});
