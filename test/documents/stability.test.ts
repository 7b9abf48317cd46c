import fc from 'fast-check';
import { expect, test } from 'vitest';
import { itemsOf } from './reading.js';

const VERBS = ['Replace', 'Speed up', 'Retire', 'Document', 'Slow', 'Missing', 'Fragile', 'Second'];
const THINGS = 'ferry kiosk manifest timetable fare cabin gangway luggage berth tariff radar lifeboat'.split(' ');
const PARTS = 'export printer lookup importer screen report'.split(' ');
const SECTIONS = ['Open', 'High priority', 'Payments', 'Q3 2026', 'Later', 'Harbour systems'];
const LEGEND = '## Legend\n\n- `P0`: today\n- `P1`: this month\n';

const SHAPES = {
  checklist: ({ title, isDone, owner }) => `- [${isDone ? 'x' : ' '}] ${title}${owner ? `\n  - Owner: ${owner}` : ''}`,
  list: ({ title, isDone, owner }) => `- ${title}${owner ? ` (${owner})` : ''}${isDone ? ' ✅' : ''}`,
  table: ({ id, title, isDone, owner }) => `| FR-${id} | ${title} | ${isDone ? 'Done' : 'Open'} | ${owner} |`,
  headings: ({ title, isDone, owner }) =>
    `### ${title}\n\n**Status:** ${isDone ? 'Done' : 'Open'}\n${owner ? `**Owner:** ${owner}\n` : ''}\nIt costs us time.\n`,
};

const anItem = fc.record({
  verb: fc.constantFrom(...VERBS),
  part: fc.constantFrom(...PARTS),
  isDone: fc.boolean(),
  owner: fc.constantFrom('', '', '@ines', '@tomas'),
  section: fc.nat(2),
});
const aLayout = fc.record({
  shape: fc.constantFrom(...Object.keys(SHAPES)),
  heading: fc.constantFrom('Technical debt', 'Backlog', 'Roadmap'),
  sections: fc.shuffledSubarray(SECTIONS, { minLength: 1, maxLength: 3 }),
  hasLegend: fc.boolean(),
});

const named = (item, id) => ({ ...item, id, title: `${item.verb} ${THINGS[id]} ${item.part}` });

function render({ shape, heading, sections, hasLegend }, items) {
  const blocks = sections.map((name, at) => {
    const own = items.filter(({ section }) => section % sections.length === at).map(SHAPES[shape]);
    const header = shape === 'table' ? ['| ID | Title | Status | Owner |', '|---|---|---|---|'] : [];
    return [`## ${name}`, '', ...header, ...own, ''].join('\n');
  });
  return [`# ${heading}\n`, ...(hasLegend ? [LEGEND] : []), ...blocks].join('\n');
}

/** Each gives what becomes of one item. */
const CHANGES = {
  Editing: (item, other) => [named({ ...other, section: item.section }, item.id)],
  Ticking: (item) => [{ ...item, isDone: !item.isDone }],
  Adding: (item, other) => [item, named(other, THINGS.length - 1)],
  Deleting: () => [],
};

test.each(Object.entries(CHANGES))('%s one item changes how no other is read', (_, change) => {
  const all = fc.array(anItem, { minLength: 2, maxLength: THINGS.length - 1, size: 'max' });
  const property = fc.property(aLayout, all, fc.nat(), anItem, (layout, unnamed, position, other) => {
    const before = unnamed.map(named);
    const changed = before[position % before.length];
    const after = before.flatMap((item) => (item === changed ? change(item, other) : item));
    const touched = new Set([changed, ...change(changed, other)].map(({ title }) => title));
    // Whether an item is sure may change with its neighbours, until it has an issue: kept.test.ts covers that.
    const othersIn = (items) =>
      itemsOf(render(layout, items))
        .filter(({ title }) => !touched.has(title))
        .map(({ line: _line, lastLine: _lastLine, sure: _sure, ...item }) => item);
    const others = othersIn(before);
    expect(others).toHaveLength(before.length - 1);
    expect(othersIn(after)).toEqual(others);
  });
  fc.assert(property, { seed: 20_260_301, numRuns: 60 });
});
