import { type Digest, type DigestSpan, excerpt } from '../../model/digest.js';
import { fit } from '../fit.js';

/** The cap is 28 KB once Teams has expanded the card, and a card above it is dropped after a 202. */
const REQUEST_BYTES = 20_000;

/** A TextRun shows Markdown as it is, and fills in only `{{DATE(…)}}` and `{{TIME(…)}}`. */
const run = (text: string, style: object = {}) => ({
  type: 'TextRun',
  text: text.replace(/\{(?=\{)/g, '{\u2060'),
  ...style,
});

const paragraph = (inlines: object[], spacing = 'Small') => ({ type: 'RichTextBlock', spacing, inlines });

/** Neighbouring plain spans share a run, since each run costs bytes. */
function runsOf(line: readonly DigestSpan[]): object[] {
  const runs: object[] = [];
  let plain = '• ';
  for (const { text, strong, url } of line) {
    if (!strong && !url) {
      plain += text;
      continue;
    }
    const style = url ? { color: 'Accent', selectAction: { type: 'Action.OpenUrl', url } } : { weight: 'Bolder' };
    runs.push(...(plain ? [run(plain)] : []), run(text, style));
    plain = '';
  }
  return plain ? [...runs, run(plain)] : runs;
}

function render({ title, headline, sections, footer, reportUrl }: Digest, room: number) {
  const body = [
    paragraph([run(title, { size: 'Large', weight: 'Bolder' })]),
    paragraph([run(headline, { isSubtle: true })], 'None'),
    ...sections.flatMap((section) => {
      const { heading, lines, rest } = excerpt(section, room);
      return [
        paragraph([run(heading, { weight: 'Bolder' })], 'Medium'),
        ...lines.map((line) => paragraph(runsOf(line))),
        ...(rest ? [paragraph([run(rest, { isSubtle: true })])] : []),
      ];
    }),
    paragraph([run(footer, { size: 'Small', isSubtle: true })], 'Medium'),
  ];
  const actions = reportUrl && [{ type: 'Action.OpenUrl', title: 'Open the report', url: reportUrl }];
  const content = { type: 'AdaptiveCard', version: '1.4', msteams: { width: 'Full' }, body, actions };
  return { type: 'message', attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content }] };
}

export const teamsMessage = (digest: Digest) =>
  fit(
    digest,
    (room) => render(digest, room),
    (message) => Buffer.byteLength(JSON.stringify(message)) <= REQUEST_BYTES,
  );
