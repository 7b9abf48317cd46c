import { readProjects } from '../../library/read.js';
import { InputError } from '../../model/errors.js';
import { countOf, listOf } from '../../model/words.js';
import { renderQuestion } from '../../reports/terminal/question.js';
import { clean } from '../../reports/wording.js';
import { loadForReading } from '../../sync/checkout-config.js';
import {
  type AnsweredQuestion,
  canBeStored,
  choose,
  chooseByIds,
  type OpenQuestion,
  questionsIn,
  storeAnswers,
  whyNotStored,
} from '../../sync/review.js';
import { type CommandHandler, type CommandInput, EXIT, type ExitCode } from '../flags.js';
import { note, print, terminalStyle } from '../output.js';
import { hasTerminal, type Prompt, withPrompt } from '../prompt.js';

function splitAnswer(answer: string): [string, string] {
  const [, id, choice] = /^([^=]+)=(.+)$/s.exec(answer) ?? [];
  if (id === undefined || choice === undefined) throw new InputError(`--answer ${answer}: write it as ID=CHOICE.`);
  return [id, choice];
}

async function ask(question: OpenQuestion, prompt: Prompt): Promise<AnsweredQuestion | 'skip' | 'quit'> {
  const { choices, guess } = question;
  print(renderQuestion(question, (_, index) => String(index + 1), terminalStyle()));
  for (;;) {
    const reply = await prompt(`Type 1-${choices.length}, Enter for the best guess, s to skip or q to quit: `);
    if (reply === null || reply === 'q') return 'quit';
    if (reply === 's') return 'skip';
    const id = reply === '' ? guess : choices[Number(reply) - 1]?.id;
    if (id !== undefined) return choose(question, id);
  }
}

/** Stores the `--answer`s, and then the best guesses or what the person says. */
export async function review(input: CommandInput, prompt?: Prompt): Promise<ExitCode> {
  const given = (input.answer ?? []).map(splitAnswer);
  const { config } = await loadForReading(input, input.env);
  const readQuestions = async () => questionsIn(await readProjects({ ...input, paths: [] }));
  const { bold, dim } = terminalStyle();
  const placeOf = ({ project, path, line }: OpenQuestion) =>
    clean(`${config.entries.length > 1 ? `${project.name}:` : ''}${path}:${line}`);
  let stored = 0;
  const files = new Set<string>();
  const store = async (answered: AnsweredQuestion[]) => {
    for (const file of await storeAnswers(config, answered)) files.add(file);
    stored += answered.length;
    if (!prompt)
      print(answered.map(({ question, choice }) => `${placeOf(question)}  ${clean(choice.text)}`).join('\n'));
  };

  let open = await readQuestions();
  if (given.length > 0) {
    await store(chooseByIds(open, given));
    open = await readQuestions();
  }
  // An answer can settle other questions or raise new ones, so the documents are read again until none is new.
  const asked = new Set<string>();
  const keyOf = ({ project, id }: OpenQuestion) => `${project.name}\n${id}`;
  while (input.yes || prompt) {
    const waiting = open.filter((question) => canBeStored(question) && !asked.has(keyOf(question)));
    const [next] = waiting;
    if (!next) break;
    for (const question of prompt ? [next] : waiting) asked.add(keyOf(question));
    if (prompt) {
      print(`\n${bold(placeOf(next))}  ${dim(`${asked.size} of ${asked.size + waiting.length - 1}`)}`);
      const answer = await ask(next, prompt);
      if (answer === 'quit') break;
      if (answer === 'skip') continue;
      await store([answer]);
    } else await store(waiting.map((question) => choose(question, question.guess)));
    open = await readQuestions();
  }

  const inOrganization = new Set(open.flatMap((question) => (canBeStored(question) ? [] : question.project.name)));
  if (inOrganization.size > 0) note(clean(whyNotStored([...inOrganization])));
  if (given.length === 0 && !input.yes && !prompt && open.some(canBeStored)) {
    for (const question of open.filter(canBeStored)) {
      print(`${bold(clean(question.id))}\n${renderQuestion(question, ({ id }) => id, terminalStyle())}\n\n`);
    }
    throw new InputError('There is no terminal to ask in. Give --answer ID=CHOICE, or --yes for every best guess.');
  }
  const saved = stored > 0 ? `Stored ${countOf(stored, 'answer')} in ${listOf([...files])}. ` : '';
  const left = open.length > 0 ? `${countOf(open.length, 'question')} left.` : 'No question is open.';
  print(bold(`${asked.size > 0 && prompt ? '\n' : ''}${saved}${left}`));
  return EXIT.done;
}

export const run: CommandHandler = (input) =>
  hasTerminal() && !input.yes && !input.answer ? withPrompt((prompt) => review(input, prompt)) : review(input);
