import { basename, posix } from 'node:path';
import type { Config } from '../../config/config.js';
import { readProjects } from '../../library/read.js';
import type { Finding } from '../../model/finding.js';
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

async function configPath(config: Config | null): Promise<string> {
  const checkout = await findCheckout(config?.root ?? '.', process.env);
  const name = config ? basename(config.file) : '.';
  return posix.join('prefix' in checkout ? checkout.prefix : '', name);
}

/** Among many repositories, `DEBT.md:3` alone would not say which. */
function withProject({ project: { source, name }, findings }: CheckedProject): Finding[] {
  if (source instanceof LocalSource) return findings;
  return findings.map((finding) => ({ ...finding, path: finding.path ? `${name}:${finding.path}` : name }));
}

export const run: CommandHandler = async (input) => {
  const workspace = await readProjects(input);
  const { config, projects } = workspace;
  const checked = await checkWorkspace(workspace, input.base);
  const findings = checked.flatMap((each) => each.findings);
  const documents = projects.flatMap((project) => project.documents);
  const known = checked.reduce((sum, each) => sum + each.known, 0);
  const outcome = {
    findings: checked.length > 1 ? checked.flatMap(withProject) : findings,
    items: documents.flatMap(({ items }) => items).length,
    documents: documents.length,
    base: input.base === undefined ? null : { ref: input.base, known },
  };
  const placed = async () => (await Promise.all(checked.map(fromRepositoryRoot))).flat();

  switch (input.format) {
    case 'json':
      printJson(checkJson(checked));
      break;
    case 'github':
      print([...renderAnnotations(await placed()), summarizeCheck(outcome)].join('\n'));
      break;
    case 'sarif':
      print(renderSarif(await placed(), { version, fallbackPath: await configPath(config) }));
      break;
    default:
      print(renderCheck(outcome, terminalStyle()));
  }
  return exitFor(findings, input.failOn);
};
