import type { Finding, Severity } from '../../model/finding.js';
import { hashOf } from '../../model/marker.js';
import { toJson } from '../json.js';
import { clean } from '../wording.js';

const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note' };

export interface SarifOptions {
  version: string;
  /** Code scanning refuses a result with no place, so a finding about a whole project is put on this file. */
  fallbackPath: string;
}

function descriptorOf(rule: string) {
  const name = rule.replaceAll('-', ' ').replace(/^./, (first) => first.toUpperCase());
  return {
    id: rule,
    shortDescription: { text: name },
    fullDescription: { text: `A finding of debtsync's rule ${rule} in a debt document.` },
    help: { text: `To change this rule's severity or turn it off, set rules.${rule} in debtsync's configuration.` },
  };
}

function resultOf({ rule, severity, item, path, line, message, subject }: Finding, fallbackPath: string) {
  const uri = (path ?? fallbackPath).split('/').map(encodeURIComponent).join('/');
  return {
    ruleId: rule,
    level: LEVELS[severity],
    // In a SARIF message, square brackets make a link.
    message: { text: clean(message).replace(/[\\[\]]/g, '\\$&') },
    locations: [
      { physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region: { startLine: line ?? 1 } } },
    ],
    // Free of the line and of the day, so that an alert stays one alert while the document is edited around it.
    partialFingerprints: { 'debtsync/v1': hashOf(JSON.stringify([rule, item ?? path, subject])) },
  };
}

/** SARIF 2.1.0. Paths must start at the repository's root. */
export function renderSarif(findings: readonly Finding[], { version, fallbackPath }: SarifOptions): string {
  const rules = [...new Set(findings.map(({ rule }) => rule))].sort().map(descriptorOf);
  return toJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'debtsync', version, rules } },
        results: findings.map((finding) => resultOf(finding, fallbackPath)),
      },
    ],
  });
}
