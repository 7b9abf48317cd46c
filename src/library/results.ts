import type { Finding } from '../model/finding.js';
import type { ScannedDocument } from '../reports/terminal/scan.js';

// What `--format json` prints. Later versions may add properties, and must keep these.

export interface ScanResult {
  version: 1;
  documents: (ScannedDocument & { project: string })[];
}

export interface CheckResult {
  version: 1;
  findings: (Finding & { project: string })[];
}
