import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startSandbox } from '../sandbox/index.js';
import { makeCheckout } from '../support/checkout.js';
import { ROOT, runCli } from '../support/cli.js';
import { launchChromium } from './chromium.js';
import { AWKWARD, exampleVersions, LONG_PATH, largeDocument, TODAY } from './example.js';

const SCREENSHOTS = join(ROOT, '.cache/screenshots');
const MARKUP = '<img src=x onerror="document.title=1"> </script>';

let browser;
let checkout;

/** `example` is one project with a history. `teams` adds a tracker, in which TD-3 was closed, and a second project. */
beforeAll(async () => {
  const [first, ...later] = exampleVersions();
  const origin = 'https://github.example/acme/shop.git';
  checkout = makeCheckout({ 'docs/DEBT.md': first.text }, { origin, at: `${first.day}T12:00:00Z` });
  for (const { day, text } of later) checkout.commit({ 'docs/DEBT.md': text }, `${day}T12:00:00Z`);
  checkout.commit({ [LONG_PATH]: AWKWARD }, '2026-12-20T12:00:00Z');
  checkout.write('large.md', largeDocument(1200));

  const sandbox = await startSandbox({ clock: { now: () => Date.parse(`${TODAY}T12:00:00Z`) } });
  const tracker = { type: 'github', repository: 'acme/shop', apiUrl: `${sandbox.url}/github`, writesPerMinute: 60_000 };
  const projects = [
    { name: 'shop', documents: ['docs/DEBT.md'], require: ['owner'], tracker },
    { name: 'payments', documents: [LONG_PATH] },
  ];
  checkout.write('debtsync.yaml', JSON.stringify({ projects }));
  const cli = async (...args) => {
    const run = await runCli([...args, '--today', TODAY], { cwd: checkout.path, env: { GITHUB_TOKEN: 'bot' } });
    expect(run, run.stderr).toMatchObject({ code: 0 });
  };
  try {
    await cli('sync');
    sandbox.github.as('maria').close(sandbox.state().github.issues.find(({ title }) => title.includes('retry')).number);
    const reports = { teams: [], example: ['docs/DEBT.md'], large: ['large.md'] };
    await Promise.all(Object.entries(reports).map(([name, paths]) => cli('report', ...paths, '--out', `${name}.html`)));
  } finally {
    await sandbox.close();
  }
  browser = await launchChromium();
});

afterAll(async () => {
  await browser?.close();
  checkout?.remove();
});

/** Every test also demands that the page asked for nothing but itself, and met no error. */
async function open(name, { hash = '', ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1200, height: 900 }, ...options });
  context.setDefaultTimeout(100_000);
  const page = await context.newPage();
  const url = pathToFileURL(join(checkout.path, `${name}.html`)).href;
  const faults = [];
  page.on('request', (request) => request.url().startsWith(url) || faults.push(request.url()));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url + hash);
  return page;
}

const idsIn = (page) => page.locator('#table tbody tr:visible summary > .id').allTextContents();
const countIn = (page) => page.getByRole('status').textContent();
const focusIn = (page) => page.evaluate(() => document.activeElement.id || document.activeElement.textContent.trim());
const shoot = (page, name, options = {}) => page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), ...options });

/** The lowest WCAG contrast of any visible text against all that is painted behind it. */
function lowestContrast() {
  const pen = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const luminance = (layers) => {
    for (const color of layers) Object.assign(pen, { fillStyle: color }).fillRect(0, 0, 1, 1);
    const linear = (part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = [...pen.getImageData(0, 0, 1, 1).data].map((byte) => linear(byte / 255));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const behind = (node) => (node ? [...behind(node.parentElement), getComputedStyle(node).backgroundColor] : []);
  const hasText = (node) => [...node.childNodes].some((child) => child instanceof Text && child.data.trim());
  const ratios = [...document.body.querySelectorAll('*')]
    .filter((node) => hasText(node) && node.checkVisibility())
    .map((node) => luminance(behind(node)) / luminance([...behind(node), getComputedStyle(node).color]));
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}

/** The words of owners' names that are split over two lines. */
function brokenNames() {
  return [...document.querySelectorAll('.name')].flatMap(({ firstChild: text }) =>
    [...text.data.matchAll(/[a-z]+/gi)].flatMap(({ 0: word, index }) => {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      return range.getClientRects().length > 1 ? word : [];
    }),
  );
}

describe('the look of the report', () => {
  it.each(['light', 'dark'])('is legible in the %s', async (colorScheme) => {
    const page = await open('teams', { colorScheme });
    await shoot(page, colorScheme, { fullPage: true });

    await page.getByLabel('Show').selectOption('all');
    expect(await page.evaluate(lowestContrast)).toBeGreaterThanOrEqual(4.5);
  });

  it("follows the system's theme, unless the reader picks one, which outlasts a reload", async () => {
    const [light, dark] = [await open('example'), await open('example', { colorScheme: 'dark' })];
    const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background(light)).not.toBe(await background(dark));
    await light.getByLabel('Theme').selectOption('dark');
    await light.reload();
    expect(await background(light)).toBe(await background(dark));
  });

  it('shows every item, and no dead control, without scripts', async () => {
    const page = await open('example', { javaScriptEnabled: false });
    expect(await idsIn(page)).toHaveLength(24);
    expect(await page.locator('select:visible, input:visible').count()).toBe(0);
  });
});

describe('the table', () => {
  it('starts with the open items, the most urgent first, each linked to its line', async () => {
    const page = await open('example');
    expect((await idsIn(page)).slice(0, 4)).toEqual(['TD-1', 'TD-3', 'TD-4', 'TD-7']);
    expect(await countIn(page)).toBe('16 items');
    expect(await page.locator('#table a:visible').first().getAttribute('href')).toBe(
      'https://github.example/acme/shop/blob/main/docs/DEBT.md?plain=1#L5',
    );
  });

  it('sorts up, down and back, with numbers as numbers and blanks last', async () => {
    const page = await open('example');
    const sortBy = async (name) => {
      await page.getByRole('button', { name, exact: true }).click();
      return idsIn(page);
    };
    const first = await idsIn(page);
    expect((await sortBy('Item')).slice(8, 11)).toEqual(['TD-9', 'TD-10', 'TD-11']);
    const [up, down] = [await sortBy('Target'), await sortBy('Target')];
    expect(await page.locator('#table [aria-sort=descending]').textContent()).toBe('Target');
    expect([up[0], down[0]]).toEqual(['TD-7', 'TD-14']);
    expect([up.slice(-3), down.slice(-3)]).toEqual(Array(2).fill(['TD-16', 'TD-9', 'TD-15']));
    expect(await sortBy('Target')).toEqual(first);
  });

  it('keeps its filters in the address, and can clear them', async () => {
    const page = await open('example');
    await page.getByRole('combobox', { name: 'Owner' }).selectOption(':@ines');
    await page.getByLabel('Search').fill('RETRY loop');
    await page.reload();
    expect(await idsIn(page)).toEqual(['TD-3']);
    await page.getByLabel('Search').fill('no such thing');
    expect(await countIn(page)).toBe('No item matches.');
    await page.getByRole('button', { name: 'Clear' }).click();
    expect(await countIn(page)).toBe('16 items');
  });

  it.each([
    ['#owner=:gone', 'No item matches.', 'There is no owner "gone" here.'],
    ['#view=gone', 'No item matches.', 'There is no view "gone" here.'],
    ['#owner=INES&sort=gone&%=', '3 items', ''],
  ])('says what it makes of the address %s', async (hash, count, hint) => {
    const page = await open('example', { hash });
    expect([await countIn(page), (await page.locator('#hints').textContent()).trim()]).toEqual([count, hint]);
  });

  it('searches finished items and all of the text, but no labels', async () => {
    const page = await open('teams');
    const found = async (words) => {
      await page.getByLabel('Search').fill(words);
      return idsIn(page);
    };
    expect(await found('rounded twice')).toEqual(['TD-17']);
    expect(await found('zeppelin')).toEqual(['W-1']);
    expect(await found('重複')).toEqual(['W-2']);
    expect(await found('drift')).toEqual(['TD-3']);
    expect(await found('section')).toEqual([]);

    await page.getByLabel('Show').selectOption('overdue');
    expect(await found('rounded twice')).toEqual([]);
    await page.getByRole('link', { name: 'Show 1 more' }).click();
    expect(await idsIn(page)).toEqual(['TD-17']);
  });

  it('marks drift with both values and both links, and not as overdue', async () => {
    const page = await open('teams', { hash: '#view=drifted' });
    const note = page.locator('#table .drift');
    expect(await note.textContent()).toMatch(/is open in the document, but #\d+ is closed/);
    expect(await note.locator('a').evaluateAll((links) => links.map(({ href }) => href))).toEqual([
      expect.stringContaining('docs/DEBT.md'),
      expect.stringContaining('/issues/'),
    ]);
    expect(await page.locator('#table .late').count()).toBe(0);
  });
});

describe('several projects', () => {
  const rowsOf = (page) =>
    page
      .locator('#by-project tbody tr')
      .evaluateAll((rows) => rows.map(({ cells }) => [...cells].slice(0, 7).map((cell) => cell.textContent)));

  it('stand side by side, and can be sorted', async () => {
    const page = await open('teams');
    await shoot(page, 'teams-top', { fullPage: true, clip: { x: 0, y: 0, width: 1200, height: 1020 } });
    expect(await rowsOf(page)).toEqual([
      ['shop', '16', '6', '1', '1', '2', '260 days'],
      ['payments', '2', '1', '–', '2', '0', '5 days'],
    ]);
    await page.locator('#by-project').getByRole('button', { name: 'Added' }).click();
    expect((await rowsOf(page)).map(([name]) => name)).toEqual(['payments', 'shop']);
  });

  it('can be chosen, for the tiles, the chart and the panels alike', async () => {
    const page = await open('teams');
    const shown = () =>
      Promise.all(['.tile.open b', '#reading', '.bars b'].map((each) => page.locator(each).first().textContent()));
    await page.locator('#by-project').getByRole('link', { name: 'payments' }).click();
    expect(await shown()).toEqual(['2', '2026-12-25: 2 open, 1 overdue', '2']);
    expect(await page.locator('#overview').textContent()).not.toContain('@ines');
    expect(await idsIn(page)).toEqual(['W-1', 'W-2']);
    await page.getByRole('combobox', { name: 'Project' }).selectOption('');
    expect((await shown()).slice(0, 2)).toEqual(['18', '2026-12-25: 18 open, 7 overdue']);
  });

  it.each(['#', '#project=shop'])('lead from every number at %s to exactly that many items', async (hash) => {
    const page = await open('teams', { hash });
    const pairs = await page.evaluate((start) => {
      const links = () => [...document.querySelectorAll('#overview a.count')];
      return links().map((_, index) => {
        const link = links()[index];
        const stated = Number((link.querySelector('b') ?? link).textContent);
        link.click();
        const rows = document.querySelector('#table tbody').rows.length;
        history.replaceState(null, '', start);
        dispatchEvent(new PopStateEvent('popstate'));
        return { href: link.hash, stated, rows };
      });
    }, hash);
    expect(pairs.length).toBeGreaterThan(60);
    expect(pairs.filter(({ stated, rows }) => stated !== rows)).toEqual([]);
  });
});

describe.each([
  [390, 844],
  [844, 390],
  [1024, 768],
  [1440, 900],
])('at %i by %i', (width, height) => {
  const options = { viewport: { width, height }, hasTouch: true };

  it("fits, keeps names whole, and gives an item's text the row's width", async () => {
    const page = await open('teams', options);
    const row = page.locator('#table > tbody > tr', { hasText: 'W-1' });
    await row.locator('summary').tap();
    await shoot(page, `width-${width}`, { fullPage: true });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    const [whole, text] = await Promise.all([row.boundingBox(), row.locator('.details').boundingBox()]);
    expect(text.width).toBe(whole.width);
    expect(await row.locator('.text').textContent()).toContain(MARKUP);
    expect(await row.locator('.text :is(strong, code, pre, table, a)').count()).toBe(5);
    expect(await page.locator('img').count()).toBe(0);
    expect(await page.evaluate(brokenNames)).toEqual([]);
  });

  it('reads the chart at a tap, and keeps its filters through Skip and Back', async () => {
    const page = await open('teams', options);
    await page.getByRole('slider').tap({ position: { x: 0.5, y: 50 } });
    expect(await page.locator('#reading').textContent()).toMatch(/^2026-04-\d\d: 6 open/);

    await page.getByRole('combobox', { name: 'Owner' }).selectOption(':@ines');
    await page.getByLabel('Search').pressSequentially('loop');
    await page.locator('.skip').press('Enter');
    expect([await focusIn(page), await idsIn(page)]).toEqual(['items', ['TD-3']]);
    await page.goBack();
    await expect.poll(() => countIn(page)).toBe('3 items');
    expect(await page.getByLabel('Search').inputValue()).toBe('');
    await page.goBack();
    await expect.poll(() => countIn(page)).toBe('18 items');
  });
});

describe('the keyboard', () => {
  it('skips to the table, searches, sorts and opens an item', async () => {
    const page = await open('example');
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await press('Tab', 'Enter');
    expect(await focusIn(page)).toBe('items');
    await press('/');
    await page.keyboard.type('postgres');
    await press('Enter');
    expect(await idsIn(page)).toEqual(['TD-13']);
    await press('Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter', 'Tab', 'Tab', 'Space');
    expect((await idsIn(page)).slice(0, 3)).toEqual(['TD-1', 'TD-2', 'TD-3']);
    await page.locator('#table summary').nth(2).press('Enter');
    expect(await page.locator('#table dl:visible').textContent()).toMatch(/Holds up\s+TD-5/);
    await shoot(page, 'keyboard');
  });

  it('reaches every control, and shows where it is', async () => {
    const page = await open('example');
    const controls = await page.locator(':is(a, button, select, input, summary, #day):visible').count();
    await page.evaluate(() => {
      window.outlines = [];
      addEventListener('focusin', ({ target }) => window.outlines.push(getComputedStyle(target).outlineStyle));
    });
    for (let stop = 0; stop < controls; stop++) await page.keyboard.press('Tab');
    expect(await page.evaluate(() => window.outlines)).toEqual(Array(controls).fill('solid'));
    expect(await focusIn(page)).toBe(await page.locator('#table a:visible').last().textContent());
  });

  it('reads the chart day by day', async () => {
    const page = await open('example');
    const slider = page.getByRole('slider');
    expect(await slider.getAttribute('aria-valuetext')).toBe('2026-12-25: 16 open, 7 overdue');
    await slider.press('Home');
    expect(await page.locator('#reading').textContent()).toBe('2026-04-09: 6 open, 0 overdue');
  });
});

describe('1,200 items', () => {
  it('are laid out a page at a time, and searched and sorted as a whole', async () => {
    const page = await open('large');
    await shoot(page, 'large', { fullPage: true, clip: { x: 0, y: 0, width: 1200, height: 1800 } });
    expect(await countIn(page)).toBe('The first 50 of 1,200 items');
    expect(await page.locator('#table tbody tr').count()).toBe(50);

    const owners = page.locator('#by-owner');
    expect(await owners.locator('tbody tr').count()).toBe(20);
    await owners.getByRole('button', { name: 'Show all 60' }).click();
    await owners.getByRole('button', { name: 'Owner' }).click();
    expect(await owners.locator('tbody th').allTextContents()).toEqual(
      Array.from({ length: 60 }, (_, n) => `@owner${n}`),
    );

    await page.getByRole('button', { name: 'Show more' }).press('Enter');
    expect(await countIn(page)).toBe('The first 100 of 1,200 items');
    expect(await page.evaluate(() => document.activeElement.sectionRowIndex)).toBe(50);

    await page.getByRole('button', { name: 'Item', exact: true }).dblclick();
    expect((await idsIn(page))[0]).toBe('TD-1200');
    await page.getByLabel('Search').fill('cafe 1196');
    expect(await idsIn(page)).toEqual(['TD-1196']);
  });
});
