import { describe, expect, it } from 'vitest';
import { renderAnnotations } from '../../src/reports/ci/annotations.js';
import { renderSarif } from '../../src/reports/ci/sarif.js';
import { aFinding } from './samples.js';

describe('annotations', () => {
  it('come most severe first, each on its line', () => {
    const findings = [
      aFinding({ severity: 'info', rule: 'due-soon', message: 'Soon.' }),
      aFinding({ severity: 'warning', rule: 'overdue', message: 'Late.', line: 9 }),
      aFinding({ rule: 'missing-document', path: null, line: null, message: 'Gone.' }),
    ];
    expect(renderAnnotations(findings)).toEqual([
      '::error title=debtsync missing-document::Gone.',
      '::warning file=DEBT.md,line=9,title=debtsync overdue::Late.',
      '::notice file=DEBT.md,line=3,title=debtsync due-soon::Soon.',
    ]);
  });

  it('let no path or message start a property or a command', () => {
    const finding = aFinding({ path: 'a,line=1::b.md', message: '100%0A\r\n::notice::c' });
    expect(renderAnnotations([finding])).toEqual([
      '::error file=a%2Cline=1%3A%3Ab.md,line=3,title=debtsync missing-field::100%250A ::notice::c',
    ]);
  });
});

describe('SARIF', () => {
  const runOf = (...findings) =>
    JSON.parse(renderSarif(findings, { version: '1.2.3', fallbackPath: 'debtsync.yaml' })).runs[0];
  const placeOf = ({ locations: [{ physicalLocation: at }] }) => `${at.artifactLocation.uri}:${at.region.startLine}`;

  it('describes each rule once, and gives every result a level and a place', () => {
    const { tool, results } = runOf(
      aFinding({ path: 'my docs/#1.md' }),
      aFinding({ severity: 'info' }),
      aFinding({ rule: 'missing-document', severity: 'warning', path: null, line: null }),
    );
    expect(tool.driver.rules.map(({ id }) => id)).toEqual(['missing-document', 'missing-field']);
    expect(results.map((result) => [result.level, placeOf(result)])).toEqual([
      ['error', 'my%20docs/%231.md:3'],
      ['note', 'DEBT.md:3'],
      ['warning', 'debtsync.yaml:1'],
    ]);
  });

  it('has an empty list of results for a clean check, which closes earlier alerts', () => {
    expect(runOf().results).toEqual([]);
  });

  it('keeps a fingerprint as lines and days move, and apart from other findings', () => {
    const about = { item: 'DEBT.md#A', subject: 'owner' };
    const changes = [{}, { line: 40, message: 'A day later.' }, { subject: 'target' }, { item: 'DEBT.md#B' }];
    const { results } = runOf(...changes.map((change) => aFinding({ ...about, ...change })));
    const [first, moved, ...others] = results.map(({ partialFingerprints }) => partialFingerprints['debtsync/v1']);
    expect(moved).toBe(first);
    expect(new Set([first, ...others]).size).toBe(3);
  });

  it('makes no link of a title', () => {
    expect(runOf(aFinding({ message: '[a](b)' })).results[0].message.text).toBe('\\[a\\](b)');
  });
});
