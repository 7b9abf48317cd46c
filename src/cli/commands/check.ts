import { basename, dirname, posix } from 'node:path';
import { ConfigError } from '../../config/config-error.js';
import { readProjects, standaloneServices } from '../../library/read.js';
import { type Finding, runFinding } from '../../model/finding.js';
import { renderAnnotations } from '../../reports/ci/annotations.js';
import { renderSarif } from '../../reports/ci/sarif.js';
import { renderCheck, summarizeCheck } from '../../reports/terminal/findings.js';
import { findCheckout } from '../../sources/local/checkout.js';
import { LocalSource } from '../../sources/local/source.js';
import { type CheckedProject, checkJson, checkWorkspace } from '../../sync/check.js';
import type { CommandHandler } from '../flags.js';
import { exitFor, print, printJson, terminalStyle } from '../output.js';
import { version } from '../version.js';

/** GitHub places a finding by its path from the repository's root, and has no place for another repository's. */
async function fromRepositoryRoot({ project: { source, name }, findings }: CheckedProject): Promise<Finding[]> {
  if (!(source instanceof LocalSource)) {
    return findings.map((finding) => {
      const place = [name, finding.path, finding.line].filter(Boolean).join(':');
      const item = `${name}:${finding.item ?? finding.path}`;
      return { ...finding, item, path: null, line: null, message: `${place}: ${finding.message}` };
    });
  }
  const prefix = (await source.prefix()) ?? '';
  return findings.map((finding) => ({ ...finding, path: finding.path && posix.join(prefix, finding.path) }));
}

async function configPath(file: string | undefined): Promise<string> {
  const checkout = await findCheckout(dirname(file ?? '.'), process.env);
  const name = basename(file ?? '.');
  return posix.join('prefix' in checkout ? checkout.prefix : '', name);
}

/** Among many repositories, `DEBT.md:3` alone would not say which. */
function withProject({ project: { source, name }, findings }: CheckedProject): Finding[] {
  if (source instanceof LocalSource) return findings;
  return findings.map((finding) => ({ ...finding, path: finding.path ? `${name}:${finding.path}` : name }));
}

/** Puts a configuration's mistakes on their lines of a pull request. The command still fails, as it does for any bad input. */
async function annotate({ file, mistakes }: ConfigError, format: string | undefined): Promise<void> {
  const path = await configPath(file);
  const findings = mistakes.map(({ line, message }) => ({
    ...runFinding('repository-config', { path, line }, message, message),
    severity: 'error' as const,
  }));
  if (format === 'github') print(renderAnnotations(findings).join('\n'));
  if (format === 'sarif') print(renderSarif(findings, { version, fallbackPath: path }));
}

export const run: CommandHandler = async (input) => {
  const workspace = await readProjects(input).catch(async (error: unknown) => {
    if (error instanceof ConfigError) await annotate(error, input.format);
    throw error;
  });
  const { config, projects } = workspace;
  const checked = await checkWorkspace(workspace, standaloneServices(input.env), input.base);
  const shown = checked.map((each) => ({ ...each, findings: [...each.findings, ...(each.change?.notes ?? [])] }));
  const findings = checked.flatMap((each) => each.findings);
  const documents = projects.flatMap((project) => project.documents);
  const known = checked.reduce((sum, each) => sum + each.known, 0);
  const outcome = {
    findings: shown.flatMap((each) => (shown.length > 1 ? withProject(each) : each.findings)),
    items: documents.flatMap(({ items }) => items).length,
    documents: documents.length,
    base:
      input.base === undefined
        ? null
        : { ref: input.base, known, changes: checked.flatMap(({ change }) => change ?? []) },
  };
  const placed = async (all: CheckedProject[]) => (await Promise.all(all.map(fromRepositoryRoot))).flat();

  switch (input.format) {
    case 'json':
      printJson(checkJson(checked));
      break;
    case 'github':
      print([...renderAnnotations(await placed(shown)), summarizeCheck(outcome)].join('\n'));
      break;
    case 'sarif':
      print(renderSarif(await placed(checked), { version, fallbackPath: await configPath(config?.file) }));
      break;
    default:
      print(renderCheck(outcome, terminalStyle()));
  }
  return exitFor(findings, input.failOn);
};
