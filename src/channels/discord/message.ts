import { type Digest, type DigestSpan, excerpt } from '../../model/digest.js';
import { fit, linkTarget, pack } from '../fit.js';

const DESCRIPTION_CHARACTERS = 4096;
/** Across all embeds, their footers included. */
const EMBED_CHARACTERS = 6000;
/** Discord fails on embeds of about 10,000 bytes, which text in Japanese reaches within the limit on characters. */
const EMBED_BYTES = 8000;
/** Each takes at most 26 of the 2,000 characters of `content`. */
const MOST_MENTIONS = 50;

/** `allowed_mentions` stops the ping, but these would still be shown as one, and no backslash escapes them. */
const unaddressed = (text: string): string => text.replace(/@(?=everyone|here)/g, '@\u2060');

/** The colon is what would make a link of a bare URL. */
const literal = (text: string): string => unaddressed(text).replace(/[\\*_~`|[\]<>]|:(?=\/\/)|^[#-]/g, '\\$&');

/** A user's id, or a role's after `&`. */
const accountOf = ({ mention }: DigestSpan): string | null => /^&?\d{1,22}$/.exec(mention?.discord ?? '')?.[0] ?? null;

function markUp(span: DigestSpan): string {
  const { text, strong, url } = span;
  const account = accountOf(span);
  if (account) return `<@${account}>`;
  // A label cannot be relied on to honour backslashes, so it does without the marks.
  if (url) return `[${text.replace(/[\\*~`|[\]<>]|_(?=_)/g, '')}](${linkTarget(url)})`;
  return strong ? `**${literal(text)}**` : literal(text);
}

function render(digest: Digest, room: number) {
  const excerpts = digest.sections.map((section) => excerpt(section, room));
  const lines = excerpts.flatMap(({ heading, lines, rest }) => {
    const [first, ...others] = [...lines.map((line) => `• ${line.map(markUp).join('')}`), ...(rest ? [rest] : [])];
    // As one piece, a heading cannot be left behind at the foot of an embed.
    return [`\n**${heading}**\n${first}`, ...others];
  });
  const link = digest.reportUrl ? [`\n${markUp({ text: 'Open the report', url: digest.reportUrl })}`] : [];
  const descriptions = pack([...lines, ...link], DESCRIPTION_CHARACTERS).map((text) => text.trim());
  const mentioned = excerpts.flatMap(({ lines }) => lines.flat().flatMap((span) => accountOf(span) ?? []));
  return { descriptions, accounts: [...new Set(mentioned)].slice(0, MOST_MENTIONS) };
}

export function discordMessage(digest: Digest) {
  const { descriptions, accounts } = fit(
    digest,
    (room) => render(digest, room),
    (message) => {
      const text = message.descriptions.join('') + digest.footer;
      return text.length <= EMBED_CHARACTERS && Buffer.byteLength(JSON.stringify(text)) <= EMBED_BYTES;
    },
  );
  const last = descriptions.pop() ?? literal(digest.headline);
  // A mention in an embed notifies nobody, so each is repeated in the content.
  const mentions = accounts.map((account) => `<@${account}>`).join(' ');
  return {
    content: `**${literal(digest.title)}**: ${digest.headline}\n${mentions}`.trim(),
    embeds: [
      ...descriptions.map((description) => ({ description })),
      { description: last, footer: { text: digest.footer } },
    ],
    allowed_mentions: {
      parse: [],
      users: accounts.filter((account) => !account.startsWith('&')),
      roles: accounts.filter((account) => account.startsWith('&')).map((account) => account.slice(1)),
    },
  };
}
