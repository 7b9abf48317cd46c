import { type Digest, type DigestSpan, excerpt } from '../../model/digest.js';
import { fit, linkTarget, pack } from '../fit.js';

const SECTION_CHARACTERS = 3000;
/** Slack documents no total, and has been seen to refuse about 13,200. It also keeps us far from 50 blocks. */
const MESSAGE_CHARACTERS = 12_000;

const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
const LOOKALIKES: Readonly<Record<string, string>> = { '*': '∗', _: 'ˍ', '~': '∼', '`': 'ˋ' };

const entities = (text: string): string => text.replace(/[&<>]/g, (mark) => ENTITIES[mark] ?? mark);

/** mrkdwn has no escape for its marks, so a pair that would format is swapped for its lookalikes. */
function literal(text: string): string {
  const paired = new Set(Array.from(text.matchAll(/(?<![\p{L}\p{N}])([*_~`])(?=.*\1)/gu), ([mark]) => mark));
  return entities(text).replace(/[*_~`]/g, (mark) => (paired.has(mark) ? (LOOKALIKES[mark] ?? mark) : mark));
}

function markUp({ text, strong, url, mention }: DigestSpan): string {
  const account = mention?.slack ?? '';
  if (/^[UW][A-Z\d]+$/.test(account)) return `<@${account}>`;
  if (/^S[A-Z\d]+$/.test(account)) return `<!subteam^${account}>`;
  if (url) return `<${entities(linkTarget(url))}|${literal(text)}>`;
  return strong ? `*${literal(text)}*` : literal(text);
}

/** Without `verbatim`, Slack itself turns a bare `@channel` or URL into a mention or a link. */
const mrkdwn = (text: string) => ({ type: 'mrkdwn', text, verbatim: true });

export function slackMessage(digest: Digest) {
  const textsOf = (room: number) =>
    digest.sections.flatMap((section) => {
      const { heading, lines, rest } = excerpt(section, room);
      const bullets = lines.map((line) => `• ${line.map(markUp).join('')}`);
      return pack([`*${heading}*`, ...bullets, ...(rest ? [rest] : [])], SECTION_CHARACTERS);
    });
  const texts = fit(
    digest,
    textsOf,
    (all) => all.join('').length <= MESSAGE_CHARACTERS && all.every(({ length }) => length <= SECTION_CHARACTERS),
  );
  const link = digest.reportUrl ? ` · ${markUp({ text: 'Open the report', url: digest.reportUrl })}` : '';
  return {
    text: literal(`${digest.title}: ${digest.headline}`),
    blocks: [
      { type: 'header', text: { type: 'plain_text', text: digest.title, emoji: false } },
      ...texts.map((text) => ({ type: 'section', text: mrkdwn(text) })),
      { type: 'context', elements: [mrkdwn(literal(digest.footer) + link)] },
    ],
    unfurl_links: false,
    unfurl_media: false,
  };
}
