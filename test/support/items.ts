/** An open item with nothing stated but what the test passes. */
export function anItem(stated = {}) {
  const { path = 'DEBT.md', title = 'Replace the cart cache', id = null } = stated;
  return {
    key: `${path}#${id ?? title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-')}`,
    id,
    title,
    path,
    line: 3,
    status: 'open',
    priority: null,
    owners: [],
    target: null,
    revisitOn: null,
    closedOn: null,
    milestone: null,
    section: [],
    exitCriteria: [],
    dependsOn: [],
    fields: {},
    issue: null,
    body: '',
    anchor: null,
    revisitWhen: null,
    snoozedUntil: null,
    unknownDependencies: [],
    sure: true,
    ...stated,
  };
}

export function aDocument(items, stated = {}) {
  const path = items[0]?.path ?? 'DEBT.md';
  return { path, items, questions: [], diagnostics: [], readable: true, reviewOn: null, updatedOn: null, ...stated };
}

export function aProjectResult(stated = {}) {
  const empty = { items: [], changes: [], findings: [], tracked: {} };
  return { name: 'shop', ...empty, webUrl: null, pullRequestUrl: null, error: null, ...stated };
}
