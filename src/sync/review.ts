import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { withAnswers, withRepositoryAnswers } from '../config/answers.js';
import type { Config } from '../config/config.js';
import { suggest } from '../config/suggest.js';
import type { Choice, Question } from '../model/document.js';
import { InputError } from '../model/errors.js';
import { groupBy } from '../model/group.js';
import { decodeText } from '../model/text.js';
import { listOf } from '../model/words.js';
import { replaceFile } from '../sources/local/replace.js';
import { LocalSource } from '../sources/local/source.js';
import type { ReadProject, Workspace } from './workspace.js';

export interface OpenQuestion extends Question {
  project: ReadProject;
  path: string;
}

export interface AnsweredQuestion {
  question: OpenQuestion;
  choice: Choice;
}

export const questionsIn = ({ projects }: Workspace): OpenQuestion[] =>
  projects.flatMap((project) =>
    project.documents.flatMap(({ path, questions }) => questions.map((question) => ({ ...question, project, path }))),
  );

/**
 * A repository's own file holds its answers, and must be on this disk for that. An answer under an organisation's entry
 * would hold for the same path in all of its repositories.
 */
export const canBeStored = ({ project: { ownConfig, source, entry } }: OpenQuestion): boolean =>
  ownConfig ? source instanceof LocalSource : !entry?.organization;

export const whyNotStored = (repositories: readonly string[]): string =>
  `The answers of ${listOf(repositories)} belong in the repository's own debtsync.yaml: run "debtsync review" in a checkout that has it. ` +
  `Without that file, give it an entry of its own in projects, with "repository: ${repositories[0]}".`;

export function choose(question: OpenQuestion, choiceId: string): AnsweredQuestion {
  const choice = question.choices.find(({ id }) => id === choiceId);
  if (choice) return { question, choice };
  const choices = question.choices.map(({ id }) => id);
  throw new InputError(`${question.id} has no choice "${choiceId}". It has ${listOf(choices, choices.length)}.`);
}

/** Finds what each `[question id, choice id]` means. It throws unless every one of them can be stored. */
export function chooseByIds(open: readonly OpenQuestion[], ids: readonly [string, string][]): AnsweredQuestion[] {
  const byId = groupBy(open, ({ id }) => id);
  return [...groupBy(ids, ([id]) => id)].map(([id, given]) => {
    const [question, ...others] = byId.get(id) ?? [];
    if (!question) {
      const hint = suggest(id, [...byId.keys()]) ?? '"debtsync scan --format json" lists the open ones.';
      throw new InputError(`No open question has the id "${id}". It may have been answered already. ${hint}`);
    }
    if (others.length > 0) {
      const names = [question, ...others].map(({ project }) => project.name);
      throw new InputError(`${id} is a question in ${listOf(names)}. Say which with --project.`);
    }
    if (!canBeStored(question)) throw new InputError(whyNotStored([question.project.name]));
    const [[, choiceId]] = given;
    if (given.some(([, other]) => other !== choiceId)) throw new InputError(`${id} is given two different answers.`);
    return choose(question, choiceId);
  });
}

/** Edits the file as it is now, which may not be as it was when the questions were read. */
async function editFile(root: string, path: string, edit: (text: string) => string): Promise<void> {
  const bytes = await readFile(join(root, path));
  const decoded = decodeText(bytes);
  const edited = decoded.encode(edit(decoded.text));
  if (!edited) throw new InputError(`${path} is in an encoding that cannot hold these answers. Save it as UTF-8.`);
  await replaceFile(root, { path, bytes }, edited);
}

/** Resolves to the files that it edited. */
export async function storeAnswers(config: Config, answered: readonly AnsweredQuestion[]): Promise<string[]> {
  const files: string[] = [];
  for (const [{ ownConfig, source, entry, name }, own] of groupBy(answered, ({ question }) => question.project)) {
    const project = entry?.name ?? name;
    const answers = own.map(({ question, choice }) => ({ project, path: question.path, answers: choice.answers }));
    if (ownConfig && source instanceof LocalSource) {
      await editFile(source.root, ownConfig.file.path, (text) =>
        withRepositoryAnswers(text, ownConfig.central, answers),
      );
      files.push(ownConfig.file.path);
    } else {
      await editFile(config.root, basename(config.file), (text) => withAnswers(text, config, answers));
      files.push(config.file);
    }
  }
  return files;
}
