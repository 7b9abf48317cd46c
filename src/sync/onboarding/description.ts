import { REPOSITORY_FILE } from '../../config/repository-config.js';
import { inertLine } from '../../model/defuse.js';
import type { Document } from '../../model/document.js';
import { ServiceError } from '../../model/errors.js';
import { type Item, isFinished, nameOf } from '../../model/item.js';
import { hashOf } from '../../model/marker.js';
import { withRegion } from '../../model/region.js';
import { countOf, figure } from '../../model/words.js';
import { addressOf, locationOf, type TrackerOptions } from '../../trackers/registry.js';
import type { Preview } from './preview.js';

export const TITLE = 'Keep issues in step with the debt documents';

const VERSION = 1;
const OPENING = /<!-- debtsync:onboarding v(\d+) ([\w,-]*) -->/;
const CLOSING = '<!-- /debtsync:onboarding -->';

/** In characters. Together they keep a description within GitHub's 65,536, with room for what people add. */
const ROOM = { documents: 4000, warnings: 3000, issues: 25_000, questions: 6000 };
const MOST_CONSENTED = 2000;
const LONGEST_LINE = 200;
const LONGEST_MISTAKE = 600;

/** Stands for one item's issue in one tracker, so that consent does not carry over to another. */
export const consentHash = (key: string, tracker: TrackerOptions): string =>
  hashOf(`${addressOf(tracker).replace(/\/.*/, '')} ${key}`).slice(0, 8);

/** The creates that a description offers, by `consentHash`. */
export function consentedIn({ body, url }: { body: string; url: string }): Set<string> {
  const [, version, hashes = ''] = OPENING.exec(body) ?? [];
  if (Number(version) > VERSION) {
    throw new ServiceError(
      'permanent',
      `${url} was written by a newer debtsync (version ${version}). Upgrade this one.`,
    );
  }
  return new Set(hashes.split(',').filter(Boolean).slice(0, MOST_CONSENTED));
}

const text = (words: string): string => inertLine(words, LONGEST_LINE);

/** Nothing for no lines. */
function section(heading: string, lines: readonly string[], room: number): string[] {
  let used = 0;
  const shown = lines.filter((line) => (used += line.length + 3) <= room);
  const rest = lines.length - shown.length;
  const list = [...shown, ...(rest > 0 ? [`and ${figure(rest)} more`] : [])].map((line) => `- ${line}`);
  return lines.length > 0 ? [heading, list.join('\n')] : [];
}

function documentLine({ path, items }: Document): string {
  const open = items.filter(({ status }) => !isFinished(status));
  return `${text(path)}: ${countOf(items.length, 'item')}, ${figure(open.length)} open`;
}

function issueLine(item: Item): string {
  const note = item.issue ? '; it takes over the issue that it names' : '';
  return `${text(nameOf(item))} (${text(item.path)}:${item.line}${note})`;
}

const questionLines = ({ path, questions }: Document): string[] =>
  questions.map(({ line, text: question, choices, guess }) => {
    const best = choices.find(({ id }) => id === guess);
    return `${text(path)}:${line}: ${text(question)}${best ? ` Best guess: ${text(best.text)}.` : ''}`;
  });

function issueSection(wanted: readonly Item[], tracker: TrackerOptions | null): string[] {
  if (!tracker) return ['### Issues', 'None will be made. The items will be in the digest and in reports.'];
  if (wanted.length === 0) return ['### Issues', 'None would be made yet.'];
  const heading = `### ${countOf(wanted.length, 'issue')} would be made in ${text(locationOf(tracker))}`;
  return section(heading, wanted.map(issueLine), ROOM.issues);
}

const HOW_TO_ANSWER =
  'To answer, run `debtsync review` in a checkout of this branch and push, or wait until after the merge.';

function paragraphsOf(preview: Preview, tracker: TrackerOptions | null): string[] {
  if (preview.kind === 'broken') {
    const lines = preview.error.message.split('\n').map((line) => inertLine(line, LONGEST_MISTAKE));
    const advice = 'Correct it on this branch before you merge. Until then nothing would be synced.';
    return [...section(`### ${REPOSITORY_FILE} has a mistake`, lines, Infinity), advice];
  }
  const { documents, wanted, warnings } = preview;
  const questions = documents.flatMap(questionLines);
  return [
    ...section('### Warnings', warnings.map(text), ROOM.warnings),
    ...section('### Documents', documents.map(documentLine), ROOM.documents),
    ...issueSection(wanted, tracker),
    ...section(
      `### Questions\n\nIt is not clear which of these lines are items. ${HOW_TO_ANSWER}`,
      questions,
      ROOM.questions,
    ),
  ];
}

const INTRODUCTION = `debtsync keeps one issue for each open item of a repository's debt documents. It does nothing here until you agree.

- **Merge** to agree. The next run makes the issues below.
- **Edit** \`${REPOSITORY_FILE}\` on this branch to change what is read. The next run updates this description.
- **Close** to say no. You will not be asked again, and can still add the file later.`;

/** `body` with our part rewritten, and whatever people wrote around it kept. */
export function describe(preview: Preview, tracker: TrackerOptions | null, body = ''): string {
  const offered = preview.kind === 'ready' ? preview.wanted.slice(0, MOST_CONSENTED) : [];
  const hashes = tracker ? offered.map(({ key }) => consentHash(key, tracker)) : [];
  const paragraphs = [INTRODUCTION, ...paragraphsOf(preview, tracker)].join('\n\n');
  const region = `<!-- debtsync:onboarding v${VERSION} ${hashes.join()} -->\n${paragraphs}\n${CLOSING}`;
  return withRegion(body, { opening: OPENING, closing: CLOSING }, region);
}
