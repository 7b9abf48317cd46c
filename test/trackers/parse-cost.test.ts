import { expect, it } from 'vitest';
import { defuseMarkdown } from '../../src/trackers/github/defuse.js';
import { descriptionWriter } from '../../src/trackers/linear/text.js';
import { isCheapToParse } from '../../src/trackers/parse-cost.js';
import { reachOf } from '../sandbox/github/references.js';

it.each(['*a ', 'a_ ', '[a](', '![', '~~a ', '> ', '- ', '- a\n'])(
  'text full of %j is defused without a parse',
  (mark) => {
    const text = `${mark.repeat(5000)}\n\n\`x\` @maria #12 <b> [ENG-1](https://linear.app/acme/issue/ENG-1)`;
    expect(isCheapToParse(text)).toBe(false);
    expect(reachOf(defuseMarkdown(text, 'github.com'))).toMatchObject({ mentions: [], references: [] });
    expect(descriptionWriter(['ENG'])(text)).toContain(
      '`@maria` #12 \\<b> \\[`ENG-1`](`https://linear.app/acme/issue/ENG-1`)',
    );
  },
);

it('a long, ordinary text is parsed', () => {
  const section = '**Why:** see [the `cart_cache` notes](https://example.com).\n\n- [ ] one\n  - [x] `two`\n\n';
  expect(isCheapToParse(section.repeat(300))).toBe(true);
});

it("a description stays within Linear's limit, however many escapes it needs", () => {
  expect(descriptionWriter(['ENG'])('<'.repeat(200_000)).length).toBeLessThanOrEqual(250_000);
});
