import type { Finding, Severity } from '../../model/finding.js';
import { bySeverity, clean } from '../wording.js';

const COMMANDS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'notice' };

/** `clean` takes out line breaks, after which a document's text would be read as a command of its own. */
const escapeData = (text: string): string => clean(text).replaceAll('%', '%25');

const escapeProperty = (text: string): string => escapeData(text).replaceAll(':', '%3A').replaceAll(',', '%2C');

function annotationOf({ severity, rule, path, line, message }: Finding): string {
  const properties = Object.entries({ file: path, line: path && line, title: `debtsync ${rule}` })
    .filter(([, value]) => value !== null)
    .map(([name, value]) => `${name}=${escapeProperty(String(value))}`);
  return `::${COMMANDS[severity]} ${properties.join(',')}::${escapeData(message)}`;
}

/** Workflow commands for GitHub Actions, most severe first. Paths must start at the repository's root. */
export const renderAnnotations = (findings: readonly Finding[]): string[] =>
  findings.toSorted(bySeverity).map(annotationOf);
