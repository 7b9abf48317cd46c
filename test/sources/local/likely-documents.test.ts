import { expect, it } from 'vitest';
import { findLikelyDocuments, isLikelyDocument } from '../../../src/sources/local/likely-documents.js';
import { aCheckout, aFolder } from '../../support/checkout.js';

it.each([
  'TECH_DEBT.md',
  'docs/TechnicalDebt.markdown',
  'docs/exec-plans/tech-debt-tracker.md',
  '.github/ROADMAP.md',
  'KNOWN-ISSUES.md',
  'docs/tech-debt/payments.md',
  'plans/README.md',
  'docs/技术债务.md',
])('takes %s', (path) => {
  expect(isLikelyDocument(path)).toBe(true);
});

it.each([
  'README.md',
  'todo.ts',
  'docs/mastodon.md',
  'docs/debtsync.md',
  'plans/01-cart.md',
  'docs/debt-template.md',
  'vendor/left/TODO.md',
  '.github/ISSUE_TEMPLATE/tech-debt.md',
])('passes over %s', (path) => {
  expect(isLikelyDocument(path)).toBe(false);
});

it('leaves out what git ignores and what is deleted, and takes what is not yet committed', async () => {
  const repo = aCheckout({ '.gitignore': 'scratch/', 'TODO.md': '', 'OLD-DEBT.md': '', 'scratch/TODO.md': '' });
  repo.write('docs/BACKLOG.md', '');
  repo.git('rm', 'OLD-DEBT.md');
  repo.git('reset');
  expect(await findLikelyDocuments(repo.path)).toEqual(['TODO.md', 'docs/BACKLOG.md']);
});

it('searches the folder itself outside a checkout', async () => {
  const { path } = aFolder({ '.github/TODO.md': '', 'node_modules/left/TODO.md': '', 'README.md': '' });
  expect(await findLikelyDocuments(path)).toEqual(['.github/TODO.md']);
});
