// These functions run in the reader's browser, from their own source text. They can use nothing else in this file.

function find<Kind extends Element>(selector: string, kind: new () => Kind): Kind {
  const element = document.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`The page has no ${selector}.`);
  return element;
}

function offerThemes(): void {
  const picker = find('#theme', HTMLSelectElement);
  picker.addEventListener('change', () => {
    document.documentElement.style.colorScheme = picker.value;
  });
}

/** The chart lies under a slider, which brings keys, touch and a spoken value with it. */
function readOutChart(): void {
  const slider = document.querySelector<HTMLInputElement>('#day');
  if (!slider) return;
  const readings = slider.dataset.readings?.split('|') ?? [];
  const show = (index: number) => {
    slider.valueAsNumber = index;
    slider.ariaValueText = readings[slider.valueAsNumber] ?? '';
    find('#reading', HTMLElement).textContent = slider.ariaValueText;
  };
  const last = readings.length - 1;
  slider.addEventListener('input', () => show(slider.valueAsNumber));
  slider.addEventListener('pointermove', ({ offsetX }) => show(Math.round((offsetX / slider.clientWidth) * last)));
  slider.addEventListener('pointerleave', () => show(last));
  show(last);
}

/** Returns a function from the filters to the rows that pass them, in order. */
function indexRows(table: HTMLTableElement): (filters: URLSearchParams) => HTMLTableRowElement[] {
  const fold = (text: string) => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const { compare } = new Intl.Collator('en', { numeric: true, sensitivity: 'base' });
  const columns = [...table.querySelectorAll('th')].map(({ dataset }) => dataset.column);
  const rows = [...table.querySelectorAll<HTMLTableRowElement>('tbody tr')].map((element) => ({
    element,
    facets: Object.entries(JSON.parse(element.dataset.facets ?? '{}') as Record<string, string[]>),
    keys: [...element.cells].map(({ dataset }) => dataset.key ?? ''),
    text: fold(element.textContent),
  }));

  return (filters) => {
    const words = fold(filters.get('q') ?? '').split(/\s+/);
    const passing = rows.filter(
      ({ facets, text }) =>
        facets.every(([name, values]) => !filters.has(name) || values.includes(filters.get(name) ?? '')) &&
        words.every((word) => text.includes(word)),
    );
    const sort = filters.get('sort') ?? '';
    const [column, direction] = [columns.indexOf(sort.replace(/^-/, '')), sort.startsWith('-') ? -1 : 1];
    passing.sort((a, b) => {
      const [left = '', right = ''] = [a.keys[column], b.keys[column]];
      return left === '' || right === ''
        ? Number(left === '') - Number(right === '')
        : direction * compare(left, right);
    });
    return passing.map(({ element }) => element);
  };
}

/** Returns a function that shows the first page of some rows. The rest come with the button, or for printing. */
function pageRows(table: HTMLTableElement): (rows: HTMLTableRowElement[]) => void {
  const [body, more] = [find('#table tbody', HTMLElement), find('#more', HTMLButtonElement)];
  const pageSize = Number(table.dataset.pageSize);
  let rows: HTMLTableRowElement[] = [];

  const extendTo = (length: number) => {
    for (const row of rows.slice(body.childElementCount, length)) body.appendChild(row).hidden = false;
    const [shown, all] = [body.childElementCount, rows.length].map((count) => count.toLocaleString('en'));
    const whole = rows.length === 1 ? '1 item' : `${all} items`;
    const count = shown === all ? whole : `The first ${shown} of ${whole}`;
    find('#count', HTMLElement).textContent = rows.length === 0 ? 'No item matches.' : count;
    more.hidden = shown === all;
  };
  more.addEventListener('click', () => {
    const next = rows[body.childElementCount];
    extendTo(body.childElementCount * 2);
    // Reading goes on where it stopped, not at the button, which is now far below or gone.
    next?.setAttribute('tabindex', '-1');
    next?.focus();
  });
  addEventListener('beforeprint', () => extendTo(rows.length));

  return (selected) => {
    rows = selected;
    body.replaceChildren();
    extendTo(pageSize);
  };
}

/** The filters are kept in the address, so that a view can be bookmarked, sent on, or linked from the panels. */
function driveTable(): void {
  const [form, table] = [find('#filters', HTMLFormElement), find('#table', HTMLTableElement)];
  const [search, sort] = [find('[name=q]', HTMLInputElement), find('[name=sort]', HTMLInputElement)];
  const controls = [...form.querySelectorAll<HTMLInputElement | HTMLSelectElement>('[name]')];
  const headings = [...table.querySelectorAll('th')];
  const [select, show] = [indexRows(table), pageRows(table)];

  const apply = () => {
    const filters = new URLSearchParams(controls.filter(({ value }) => value).map(({ name, value }) => [name, value]));
    for (const heading of headings) {
      const { column } = heading.dataset;
      heading.ariaSort = sort.value === column ? 'ascending' : sort.value === `-${column}` ? 'descending' : null;
    }
    show(select(filters));
    return filters;
  };
  const applyAndRecord = () => history.replaceState(null, '', `#${apply().toString()}`);
  const fill = (filters: URLSearchParams) => {
    for (const control of controls) {
      control.value = filters.get(control.name) ?? '';
      if (control instanceof HTMLSelectElement && control.selectedIndex < 0) control.selectedIndex = 0;
    }
  };
  const follow = (hash: string) => {
    fill(new URLSearchParams(hash.slice(1)));
    apply();
    if (!hash.includes('=')) return;
    find('#items', HTMLElement).scrollIntoView();
    find('#items', HTMLElement).focus();
  };

  form.addEventListener('input', applyAndRecord);
  form.addEventListener('submit', (event) => event.preventDefault());
  find('#clear', HTMLElement).addEventListener('click', () => {
    fill(new URLSearchParams());
    applyAndRecord();
  });
  for (const heading of headings) {
    heading.addEventListener('click', () => {
      const { column = '' } = heading.dataset;
      sort.value = sort.value === column ? `-${column}` : sort.value === `-${column}` ? '' : column;
      applyAndRecord();
    });
  }
  addEventListener('hashchange', () => follow(location.hash));
  addEventListener('click', ({ target }) => {
    // A link to the view that is already in the address changes nothing, and must still lead to the table.
    const hash = target instanceof Element && target.closest('a')?.getAttribute('href');
    if (hash === location.hash) follow(hash);
  });
  addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.ctrlKey || event.metaKey || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
  follow(location.hash);
}

export const SCRIPT = [
  // Run from source, a bundler wraps inner functions in this to keep their names.
  'const __name = (inner) => inner;',
  ...[find, indexRows, pageRows].map(String),
  ...[offerThemes, readOutChart, driveTable].map((start) => `(${String(start)})();`),
].join('\n');
