import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { withAnswers, withRepositoryAnswers } from '../../config/answers.js';
import { REPOSITORY_FILE } from '../../config/repository-config.js';
import { InputError } from '../../model/errors.js';
import { type Finding, runFinding } from '../../model/finding.js';
import type { Proposal, SourceFile } from '../../model/source.js';
import { decodeText } from '../../model/text.js';
import { pathFrom, selectorOf } from '../../sources/local/patterns.js';
import type { StoredAnswer } from '../../state/dashboard-state.js';
import { readsOwnConfig } from '../open-project.js';
import type { ProjectContext } from '../plan/context.js';
import { describeAnswer } from './answers.js';

/** The edited configuration, or a finding that says why it cannot be edited. */
type AnswerEdits = Proposal & { findings: Finding[] };

const NEW_FILE = "# How debtsync reads this repository's documents.\n";

const nothing = (): AnswerEdits => ({ files: [], summary: [], findings: [] });

function refusal(reason: string): AnswerEdits {
  const message = `Answers from the dashboard are in effect, but cannot be written to the configuration. ${reason}`;
  return { ...nothing(), findings: [runFinding('write-back', {}, message, 'answers')] };
}

function edited(file: SourceFile, answers: readonly StoredAnswer[], edit: (text: string) => string): AnswerEdits {
  const decoded = decodeText(file.bytes);
  try {
    const bytes = decoded.encode(edit(decoded.text));
    if (!bytes) return refusal(`Save ${file.path} as UTF-8.`);
    return { files: [{ path: file.path, bytes }], summary: answers.map(describeAnswer), findings: [] };
  } catch (error) {
    if (error instanceof InputError) return refusal(error.message);
    throw error;
  }
}

/** The repository's own `debtsync.yaml` with the answers in it. One is added, if it would be read. */
export function answersInRepository(context: ProjectContext, answers: readonly StoredAnswer[]): AnswerEdits {
  const { project, config, snapshot } = context;
  if (answers.length === 0 || !readsOwnConfig(config, project)) return nothing();
  const { file = { path: REPOSITORY_FILE, bytes: Buffer.from(NEW_FILE) }, central = project.entry } =
    project.ownConfig ?? {};
  // An organisation's documents are alternatives, but each that a repository lists must exist.
  const isInUse = (pattern: string) =>
    pattern.startsWith('!') || snapshot.files.some(({ path }) => selectorOf(project.root, [pattern])(path));
  const inUse = central.documents.filter((each) => isInUse(typeof each === 'string' ? each : each.path));
  const entry = central.organization && !project.ownConfig?.namesDocuments ? { ...central, documents: inUse } : central;
  const given = answers.map((each) => ({ ...each, project: central.name }));
  return edited(file, answers, (text) => withRepositoryAnswers(text, entry, given));
}

/** The configuration file in which `pull` stores a project's answers, as it is on disk. Null if there is none. */
export async function fileForAnswers({ project, config }: ProjectContext): Promise<SourceFile | null> {
  if (project.ownConfig || project.entry.organization) return project.ownConfig?.file ?? null;
  const location = join(config.root, basename(config.file));
  return { path: pathFrom(project.root, location), bytes: await readFile(location) };
}

export function answersInFile(
  context: ProjectContext,
  answers: readonly StoredAnswer[],
  file: SourceFile | null,
): AnswerEdits {
  const { ownConfig, entry, ref } = context.project;
  if (!file) return refusal(`Give ${ref.name} a ${REPOSITORY_FILE} of its own.`);
  if (ownConfig) return answersInRepository(context, answers);
  const given = answers.map((each) => ({ ...each, project: entry.name }));
  return edited(file, answers, (text) => withAnswers(text, context.config, given));
}
