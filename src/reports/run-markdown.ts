import type { Finding } from '../model/finding.js';
import type { ProjectResult, RunResult } from '../model/run.js';
import { documentUrl } from '../model/source.js';
import { countOf, figure } from '../model/words.js';
import { escapeMarkdown, markdownLink, markdownTable } from './markdown-syntax.js';
import { type ChangeGroup, isQuiet, outlineChanges, outlineFindings, summarizeRun } from './run-outline.js';
import { placeOf } from './wording.js';

const SHOWN = 50;

/** GitHub drops a job summary of more than 1 MiB whole. */
const MAX_BYTES = 1_000_000;

function changeRows({ outcome, verb, reason, shown, rest }: ChangeGroup): string[][] {
  const label = outcome === 'held' || outcome === 'failed' ? `**${verb} ${outcome}**` : verb;
  const rows = shown.map(({ title, issue, detail }, index) => [
    label,
    issue ? markdownLink(issue.ref, issue.url) : '',
    escapeMarkdown(title),
    escapeMarkdown([detail, index === 0 && reason].filter(Boolean).join(': ')),
  ]);
  return rest > 0 ? [...rows, [label, '', `… and ${figure(rest)} more`, '']] : rows;
}

function findingRow(finding: Finding, webUrl: string | null): string[] {
  const { severity, rule, path, line, message } = finding;
  const url = webUrl && path && documentUrl(webUrl, path, line === null ? { anchor: null } : { line });
  const label = severity === 'error' ? '**error**' : severity;
  return [label, rule, markdownLink(placeOf(finding), url), escapeMarkdown(message)];
}

function projectSection(project: ProjectResult): string {
  const { name, error, webUrl, pullRequestUrl } = project;
  const changes = outlineChanges(project, SHOWN).flatMap(changeRows);
  const findings = outlineFindings(project.findings, SHOWN).flatMap(({ rule, shown, rest }) => [
    ...shown.map((finding) => findingRow(finding, webUrl)),
    ...(rest > 0 ? [['', rule, '', `… and ${figure(rest)} more`]] : []),
  ]);
  const parts = [
    `### ${escapeMarkdown(name)}`,
    error !== null && `> **Failed:** ${escapeMarkdown(error)}`,
    changes.length > 0 && markdownTable(['Change', 'Issue', 'Item', 'Detail'], changes),
    findings.length > 0 && markdownTable(['Severity', 'Rule', 'Where', 'Finding'], findings),
    pullRequestUrl && `Merge ${markdownLink('the pull request', pullRequestUrl)} to bring the tracker's changes home.`,
  ];
  return parts.filter(Boolean).join('\n\n');
}

/** A run as a job summary. */
export function renderRunMarkdown(result: RunResult): string {
  const parts = [`## debtsync, ${result.today}`, summarizeRun(result)];
  const eventful = result.projects.filter((project) => !isQuiet(project));
  let bytes = 0;
  for (const [index, project] of eventful.entries()) {
    const section = projectSection(project);
    bytes += Buffer.byteLength(section);
    if (bytes > MAX_BYTES) {
      parts.push(`… and ${countOf(eventful.length - index, 'more project')}.`);
      break;
    }
    parts.push(section);
  }
  return parts.join('\n\n');
}
