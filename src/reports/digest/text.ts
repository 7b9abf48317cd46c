import { type Digest, excerpt, plainText } from '../../model/digest.js';

/** The digest as a chat shows it, less its links and mentions. */
export function renderDigestText({ title, headline, sections, footer }: Digest): string {
  const blocks = sections.map((section) => {
    const { heading, lines, rest } = excerpt(section);
    return [heading, ...lines.map((line) => `  • ${plainText(line)}`), ...(rest ? [`  ${rest}`] : [])].join('\n');
  });
  return [`${title}: ${headline}`, ...blocks, footer].join('\n\n');
}
