import type { Finding } from '../model/finding.js';
import type { FindingOptions } from './options.js';

/** Gives each finding its configured severity, and drops those of rules that are off. */
export function withSeverities(findings: readonly Finding[], { rules }: Pick<FindingOptions, 'rules'>): Finding[] {
  return findings.flatMap((finding) => {
    const severity = rules[finding.rule] ?? finding.severity;
    return severity === 'off' ? [] : { ...finding, severity };
  });
}
