import { type Digest, plainText } from '../../model/digest.js';
import { fit } from '../fit.js';

/** Within the 100 KB that common web frameworks accept by default. */
const REQUEST_BYTES = 100_000;

function render({ today, title, headline, sections, footer, reportUrl }: Digest, id: string, room: number): string {
  return JSON.stringify({
    version: 1,
    id,
    today,
    title,
    headline,
    footer,
    reportUrl,
    sections: sections.map(({ kind, heading, entries }) => ({
      kind,
      heading,
      total: entries.length,
      omitted: Math.max(0, entries.length - room),
      entries: entries.slice(0, room).map(({ line, ...about }) => ({ text: plainText(line), ...about })),
    })),
  });
}

export const webhookBody = (digest: Digest, id: string): string =>
  fit(
    digest,
    (room) => render(digest, id, room),
    (body) => Buffer.byteLength(body) <= REQUEST_BYTES,
  );
