import type { Offer } from '../../model/dashboard.js';
import type { Answers, Choice, Question } from '../../model/document.js';
import { groupBy } from '../../model/group.js';
import { documentUrl } from '../../model/source.js';
import { cut, listOf } from '../../model/words.js';
import { tokenOf } from '../../reconcile/approvals.js';
import type { StoredAnswer } from '../../state/dashboard-state.js';
import { type ProjectContext, readAgain } from '../plan/context.js';
import type { DashboardReading } from './read.js';

/** Of JSON. Past it the oldest answers are dropped, and their questions are asked again. */
const MOST_STORED_CHARACTERS = 8000;
const LONGEST_EXAMPLE = 60;

export interface Answered {
  /** With the documents read under the dashboard's answers. */
  context: ProjectContext;
  /** Those that the configuration does not have yet. */
  answers: StoredAnswer[];
  offers: Offer[];
}

const choiceToken = (path: string, { id }: Question, { answers }: Choice) => tokenOf(['question', path, id], [answers]);
const askAgainToken = (answer: StoredAnswer) => tokenOf(['ask again', answer]);

/** Where the configuration has an answer for the same heading, that one counts. */
async function withAnswers(context: ProjectContext, stored: readonly StoredAnswer[]): Promise<ProjectContext> {
  if (stored.length === 0) return context;
  const byPath = groupBy(stored, ({ path }) => path);
  const optionsFor: ProjectContext['optionsFor'] = (path) => {
    const [options, own] = [context.optionsFor(path), byPath.get(path)];
    const given = own?.reduce<Answers>((all, { answers }) => ({ ...all, ...answers }), {});
    return given ? { ...options, answers: { ...given, ...options.answers } } : options;
  };
  return readAgain({ ...context, optionsFor }, () => undefined);
}

function notYetHome({ optionsFor }: ProjectContext, stored: readonly StoredAnswer[]): StoredAnswer[] {
  return stored.flatMap(({ path, answers }) => {
    const configured = optionsFor(path).answers ?? {};
    const left = Object.entries(answers).filter(([heading]) => !Object.hasOwn(configured, heading));
    return left.length > 0 ? { path, answers: Object.fromEntries(left) } : [];
  });
}

const newestThatFit = (answers: readonly StoredAnswer[]): StoredAnswer[] =>
  JSON.stringify(answers).length > MOST_STORED_CHARACTERS ? newestThatFit(answers.slice(1)) : [...answers];

function labelOf({ text, examples, lines }: Choice): string {
  if (lines.length === 0) return 'These are not items';
  const names = examples.map((example) => `"${cut(example.text, LONGEST_EXAMPLE)}"`).join(', ');
  return `The items are ${text}${names && `: ${names}${lines.length > examples.length ? ', …' : ''}`}`;
}

function questionOffers({ documents, snapshot: { webUrl }, project }: ProjectContext): Offer[] {
  const { unsure, rules } = project.entry.findings;
  if (unsure !== 'ask' || rules['open-questions'] === 'off') return [];
  return documents.flatMap(({ path, questions }) =>
    questions.map((question) => ({
      rule: 'open-questions',
      text: `${path}: ${question.text}`,
      url: webUrl && documentUrl(webUrl, path, question),
      boxes: question.choices.map((choice) => ({ label: labelOf(choice), token: choiceToken(path, question, choice) })),
    })),
  );
}

/** One line, for the dashboard, a pull request and `pull`. */
export function describeAnswer({ path, answers }: StoredAnswer): string {
  const parts = Object.entries(answers).map(([heading, kinds]) => {
    const items = kinds === 'none' ? 'nothing is an item' : `the items are ${listOf([kinds].flat())}`;
    return `under "${heading}" ${items}`;
  });
  return `${path}: ${parts.join('; ')}`;
}

const answerOffer = (answer: StoredAnswer): Offer => ({
  rule: 'answered',
  text: describeAnswer(answer),
  boxes: [{ label: 'Forget this answer, and ask again', token: askAgainToken(answer) }],
});

/** Applies the answers that the dashboard has kept, and those that were ticked since it was written. */
export async function answer(asRead: ProjectContext, dashboard: DashboardReading | null): Promise<Answered> {
  if (!dashboard) return { context: asRead, answers: [], offers: [] };
  const { stored, approvals } = dashboard;
  const kept = notYetHome(asRead, stored.answers).filter((each) => !approvals.grants(() => askAgainToken(each)));
  const asked = await withAnswers(asRead, kept);
  const ticked = asked.documents.flatMap(({ path, questions }) =>
    questions.flatMap((question) => {
      const choice = question.choices.find((each) => approvals.grants(() => choiceToken(path, question, each)));
      return choice ? { path, answers: choice.answers } : [];
    }),
  );
  const answers = newestThatFit([...kept, ...notYetHome(asRead, ticked)]);
  const context = ticked.length > 0 ? await withAnswers(asRead, answers) : asked;
  return { context, answers, offers: [...questionOffers(context), ...answers.map(answerOffer)] };
}
