import { expect, it } from 'vitest';
import { parseConfig } from '../../src/config/load.js';

const load = (filter, project = '') =>
  parseConfig(
    `projects: [{ name: shop, documents: [DEBT.md], ${project} }]\nchannels: [{ type: slack, urlEnv: HOOK, ${filter} }]`,
    'debtsync.yaml',
  );

it.each([
  ['rules: [drift, overdo]', 'debtsync.yaml:2: channels[0].rules[1] is not a rule. Did you mean overdue?'],
  ['projects: [shp]', 'debtsync.yaml:2: channels[0].projects[0] names no project. Did you mean shop?'],
  ['projects: [acme/shop]', 'channels[0].projects[0] names no project.'],
])('refuses a channel with %s', (filter, message) => {
  expect(() => load(filter)).toThrow(message);
});

it.each([
  ['rules: [drift, overdue]', ''],
  ['projects: [Shop, "web-*"]', ''],
  ['projects: [acme/cart]', 'organization: { name: acme }'],
])('accepts a channel with %s', (filter, project) => {
  expect(load(filter, project).channels).toHaveLength(1);
});
