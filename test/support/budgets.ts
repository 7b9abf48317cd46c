const pages = (items, size) => Math.ceil(items / size);

/** The most requests that a tracker may get, for a project of so many items. */
export const BUDGETS = {
  github: { first: (items) => items + 10, unchanged: (items) => 3 + pages(items, 100) },
  board: { first: (items) => 3 * items + 15, unchanged: (items) => 4 + 2 * pages(items, 100) },
  linear: { first: (items) => items / 5 + 10, unchanged: (items) => 3 + pages(items, 50) },
};

/** For an unchanged night with no board and no write-back, reading the documents included. */
export const REQUESTS_PER_REPOSITORY = 0.5;
