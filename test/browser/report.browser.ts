import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { makeCheckout } from '../support/checkout.js';
import { ROOT, runCli } from '../support/cli.js';
import { launchChromium } from './chromium.js';
import { exampleVersions, largeDocument, TODAY } from './example.js';

const SCREENSHOTS = join(ROOT, '.cache/screenshots');
const MARKUP = '<img src=x onerror="document.title=1"> </script>';

let browser;
let checkout;

beforeAll(async () => {
  const [first, ...later] = exampleVersions();
  const origin = 'https://github.example/acme/shop.git';
  checkout = makeCheckout({ 'docs/DEBT.md': first.text }, { origin, at: `${first.day}T12:00:00Z` });
  for (const { day, text } of later) checkout.commit({ 'docs/DEBT.md': text }, `${day}T12:00:00Z`);
  checkout.write('debtsync.yaml', 'projects: [{ name: shop, documents: [docs/DEBT.md], require: [owner] }]');
  checkout.write('large.md', largeDocument(5000));
  checkout.write('markup.md', `# Debt\n\n- [ ] Escape \`${MARKUP}\`\n`);
  for (const [name, ...paths] of [['example'], ['large', 'large.md'], ['markup', 'markup.md']]) {
    const run = await runCli(['report', ...paths, '--today', TODAY, '--out', `${name}.html`], { cwd: checkout.path });
    expect(run, run.stderr).toMatchObject({ code: 0 });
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

const idsIn = (page) => page.locator('#table tbody tr:visible :is(summary, .bare) > .id').allTextContents();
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

describe('the look of the report', () => {
  it.each(['light', 'dark'])('is legible in the %s', async (colorScheme) => {
    const page = await open('example', { colorScheme });
    await shoot(page, colorScheme, { fullPage: true });
    await shoot(page, `${colorScheme}-top`, { fullPage: true, clip: { x: 0, y: 0, width: 1200, height: 1560 } });
    await page.getByLabel('Show').selectOption('all');
    expect(await page.evaluate(lowestContrast)).toBeGreaterThanOrEqual(4.5);
  });

  it("follows the system's theme, unless the reader picks one", async () => {
    const [light, dark] = [await open('example'), await open('example', { colorScheme: 'dark' })];
    const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background(light)).not.toBe(await background(dark));
    await light.getByLabel('Theme').selectOption('dark');
    expect(await background(light)).toBe(await background(dark));
  });

  it('fits a phone', async () => {
    const page = await open('example', { viewport: { width: 360, height: 740 } });
    await shoot(page, 'phone', { fullPage: true });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });

  it('shows markup in a title as text', async () => {
    const page = await open('markup');
    await shoot(page, 'sparse', { fullPage: true });
    expect(await page.locator('#table').textContent()).toContain(MARKUP);
    expect(await page.locator('img').count()).toBe(0);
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

  it('shows as many items as each count that leads to it', async () => {
    const page = await open('example');
    const links = await page.locator('.tile, .bars a, .heat td a').all();
    expect(links.length).toBeGreaterThan(15);
    for (const link of links) {
      const count = await link.evaluate((node) => Number((node.querySelector('b') ?? node).textContent));
      await link.click();
      await expect.poll(() => idsIn(page)).toHaveLength(count);
    }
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
    expect(await page.locator('[aria-sort=descending]').textContent()).toBe('Target');
    expect([up[0], down[0]]).toEqual(['TD-7', 'TD-14']);
    expect([up.slice(-3), down.slice(-3)]).toEqual(Array(2).fill(['TD-16', 'TD-9', 'TD-15']));
    expect(await sortBy('Target')).toEqual(first);
  });

  it('keeps its filters in the address, and can clear them', async () => {
    const page = await open('example');
    await page.getByRole('combobox', { name: 'Owner' }).selectOption('@ines');
    await page.getByLabel('Search').fill('RETRY loop');
    await page.reload();
    expect(await idsIn(page)).toEqual(['TD-3']);
    await page.getByLabel('Search').fill('no such thing');
    expect(await countIn(page)).toBe('No item matches.');
    await page.getByRole('button', { name: 'Clear' }).click();
    expect(await countIn(page)).toBe('16 items');
  });

  it('falls back to its defaults for filters that it does not know', async () => {
    const page = await open('example', { hash: '#view=gone&owner=:gone&sort=gone&%=' });
    expect(await countIn(page)).toBe('16 items');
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
    const controls = await page.locator(':is(a, button, select, input, summary):visible').count();
    for (let stop = 0; stop < controls; stop++) {
      await page.keyboard.press('Tab');
      const outline = await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle);
      expect(outline, await focusIn(page)).toBe('solid');
    }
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

describe('5,000 items', () => {
  it('are laid out a page at a time, and searched and sorted as a whole', async () => {
    const page = await open('large');
    await shoot(page, 'large', { fullPage: true, clip: { x: 0, y: 0, width: 1200, height: 1800 } });
    expect(await countIn(page)).toBe('The first 100 of 5,000 items');
    expect(await page.locator('#table tbody tr').count()).toBe(100);

    await page.getByRole('button', { name: 'Show more' }).press('Enter');
    expect(await countIn(page)).toBe('The first 200 of 5,000 items');
    expect(await page.evaluate(() => document.activeElement.sectionRowIndex)).toBe(100);

    await page.getByRole('button', { name: 'Item', exact: true }).dblclick();
    expect((await idsIn(page))[0]).toBe('TD-5000');
    await page.getByLabel('Search').fill('cafe 4997');
    expect(await idsIn(page)).toEqual(['TD-4997']);
  });
});
