import { type Digest, excerpt, plainText } from '../../model/digest.js';

/** The digest as a chat shows it, less its links and mentions. */
export function renderDigestText({ title, headline, sections, footer, reportUrl }: Digest): string {
  const blocks = sections.map((section) => {
    const { heading, lines, rest } = excerpt(section);
    return [heading, ...lines.map((line) => `  • ${plainText(line)}`), ...(rest ? [`  ${rest}`] : [])].join('\n');
  });
  return [`${title}: ${headline}`, ...blocks, reportUrl ? `${footer} · ${reportUrl}` : footer].join('\n\n');
}
