import { basename, posix } from 'node:path';
import type { Config } from '../../config/config.js';
import { InputError } from '../../model/errors.js';
import type { Finding } from '../../model/finding.js';
import { renderAnnotations } from '../../reports/ci/annotations.js';
import { renderSarif } from '../../reports/ci/sarif.js';
import { renderCheck, summarizeCheck } from '../../reports/terminal/findings.js';
import { findCheckout } from '../../sources/local/checkout.js';
import { LocalSource } from '../../sources/local/source.js';
import { inspectDocuments } from '../../sync/inspect.js';
import { introducedSince } from '../../sync/introduced.js';
import { type ReadProject, readWorkspace } from '../../sync/workspace.js';
import type { CommandHandler } from '../flags.js';
import { exitFor, print, printJson, terminalStyle } from '../output.js';
import { standaloneServices } from '../services.js';
import { version } from '../version.js';

interface Checked {
  project: ReadProject;
  findings: Finding[];
  /** How many more there are, which the base has too. */
  known: number;
}

async function checkProject(project: ReadProject, ref: string | undefined): Promise<Checked> {
  const all = await inspectDocuments({ ...project, tracked: {} });
  if (ref === undefined) return { project, findings: all, known: 0 };
  const { source } = project;
  // No change to this checkout can touch the documents of another repository.
  const findings = source instanceof LocalSource ? await introducedSince(await source.base(ref), project, all) : [];
  return { project, findings, known: all.length - findings.length };
}

/** GitHub places a finding by its path from the repository's root, and has no place for another repository's. */
async function fromRepositoryRoot({ project: { source, name }, findings }: Checked): Promise<Finding[]> {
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
function withProject({ project: { source, name }, findings }: Checked): Finding[] {
  if (source instanceof LocalSource) return findings;
  return findings.map((finding) => ({ ...finding, path: finding.path ? `${name}:${finding.path}` : name }));
}

export const run: CommandHandler = async (flags, paths) => {
  const { config, projects } = await readWorkspace({ ...flags, paths, cwd: '.' }, standaloneServices());
  if (flags.base !== undefined && !projects.some(({ source }) => source instanceof LocalSource)) {
    throw new InputError('--base needs a checkout of the documents, and these are read from GitHub. Run it in one.');
  }
  const checked = await Promise.all(projects.map((project) => checkProject(project, flags.base)));
  const findings = checked.flatMap((each) => each.findings);
  const documents = projects.flatMap((project) => project.documents);
  const known = checked.reduce((sum, each) => sum + each.known, 0);
  const outcome = {
    findings: checked.length > 1 ? checked.flatMap(withProject) : findings,
    items: documents.flatMap(({ items }) => items).length,
    documents: documents.length,
    base: flags.base === undefined ? null : { ref: flags.base, known },
  };
  const placed = async () => (await Promise.all(checked.map(fromRepositoryRoot))).flat();

  switch (flags.format) {
    case 'json':
      printJson({
        version: 1,
        findings: checked.flatMap((each) => each.findings.map((one) => ({ ...one, project: each.project.name }))),
      });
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
  return exitFor(findings, flags.failOn);
};
