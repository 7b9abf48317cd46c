import { findingOptions } from '../../src/findings/options.js';
import { inspectDocuments } from '../../src/sync/inspect.js';
import { aDocument } from '../support/items.js';

export const TODAY = '2026-12-25';

/** Runs every rule over a project that has only what the case states. */
export function inspect({ items = [], documents = [aDocument(items)], tags = null, files = null, ...stated }) {
  return inspectDocuments({
    documents,
    snapshot: { unreadable: [], unmatched: [], ...stated.snapshot },
    source: stated.source ?? {
      tags: async () => tags,
      existing: async (paths) =>
        files && new Set(paths.filter((path) => files.some((file) => `${file}/`.startsWith(`${path}/`)))),
    },
    options: findingOptions.parse(stated.options ?? {}),
    people: stated.people ?? {},
    today: TODAY,
    tracked: stated.tracked ?? {},
  });
}
