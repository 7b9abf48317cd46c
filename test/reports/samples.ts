import { buildReport } from '../../src/reports/debt/report.js';
import { aProjectResult } from '../support/items.js';

export const TODAY = '2026-12-25';
export const WEB_URL = 'https://github.example/acme/shop/blob/main/';

export const aFinding = (stated = {}) => ({
  rule: 'missing-field',
  severity: 'error',
  item: null,
  path: 'DEBT.md',
  line: 3,
  message: '"Replace the cart cache" has no owner.',
  subject: null,
  ...stated,
});

export const aChange = (stated = {}) => ({
  type: 'create',
  item: 'DEBT.md#TD-1',
  title: 'Replace the cart cache',
  fields: [],
  outcome: 'applied',
  reason: null,
  ...stated,
});

export const aTracked = (stated = {}) => ({
  target: null,
  slips: 0,
  createdOn: '2026-12-01',
  closedOn: null,
  ...stated,
});

export const aRun = (...projects) => ({ today: TODAY, projects: projects.map(aProjectResult) });

export const reportOf = (items, project = {}, background = {}) => buildReport(aRun({ items, ...project }), background);
