import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { withAnswers } from '../config/answers.js';
import type { Config } from '../config/config.js';
import { suggest } from '../config/suggest.js';
import type { Choice, Question } from '../model/document.js';
import { InputError } from '../model/errors.js';
import { groupBy } from '../model/group.js';
import { decodeText } from '../model/text.js';
import { listOf } from '../model/words.js';
import { replaceFile } from '../sources/local/replace.js';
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

/** An answer under an organisation's entry would hold for the same path in all of its repositories. */
export const canBeStored = ({ project }: OpenQuestion): boolean => !project.entry?.organization;

export const whyNotStored = (repositories: readonly string[]): string =>
  `The options of ${listOf(repositories)} are those of a whole organisation, which cannot hold one repository's answers. ` +
  `Give it an entry of its own in projects, with "repository: ${repositories[0]}".`;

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

/** Edits the configuration file as it is now, which may not be as it was when the questions were read. */
export async function storeAnswers(config: Config, answered: readonly AnsweredQuestion[]): Promise<void> {
  const path = basename(config.file);
  const bytes = await readFile(join(config.root, path));
  const decoded = decodeText(bytes);
  const answers = answered.map(({ question, choice }) => ({
    project: question.project.entry?.name ?? question.project.name,
    path: question.path,
    answers: choice.answers,
  }));
  const edited = decoded.encode(withAnswers(decoded.text, config, answers));
  if (!edited)
    throw new InputError(`${config.file} is in an encoding that cannot hold these answers. Save it as UTF-8.`);
  await replaceFile(config.root, { path, bytes }, edited);
}
