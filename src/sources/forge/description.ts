import { inertLine } from '../../model/defuse.js';
import { ServiceError } from '../../model/errors.js';
import { abridge } from '../../model/group.js';
import { hashOf } from '../../model/marker.js';
import { withRegion } from '../../model/region.js';
import { countOf } from '../../model/words.js';

const VERSION = 1;
const OPENING = /<!-- debtsync:write-back v(\d+) ([\w,-]*) -->/;
const CLOSING = '<!-- /debtsync:write-back -->';

/** These keep a description within GitHub's 65,536 characters, with room for what people add. */
const MOST_LINES = 100;
const MOST_CHARACTERS = 300;
const MOST_HASHES = 1000;

/** One hash for each edit, which identifies it even after the rest of its document has changed. */
export function editHashesOf(summary: readonly string[]): string[] {
  const hashes = [...new Set(summary.map(hashOf))].sort();
  return hashes.length > MOST_HASHES ? [hashOf(hashes.join())] : hashes;
}

/** The edits that a description offers: none once we have closed it, and null if someone has wiped our part. */
export function editHashesIn({ body, url }: { body: string; url: string }): string[] | null {
  const [, version, hashes] = OPENING.exec(body) ?? [];
  if (Number(version) > VERSION) {
    throw new ServiceError(
      'permanent',
      `${url} was written by a newer debtsync (version ${version}). Upgrade this one.`,
    );
  }
  return hashes?.split(',').filter(Boolean) ?? null;
}

function offer(summary: readonly string[]): string {
  const { shown, rest } = abridge(summary, MOST_LINES);
  return [
    'These items changed in the tracker. Merge this to make the documents say the same.',
    '',
    ...shown.map((line) => `- ${inertLine(line, MOST_CHARACTERS)}`),
    ...(rest > 0 ? [`- and ${countOf(rest, 'more edit')}`] : []),
    '',
    'Close it, and these edits are not offered again. Push to its branch, and debtsync leaves it to you.',
  ].join('\n');
}

/** `body` with our part rewritten, and whatever people wrote around it kept. With no edits, it says why it is closed. */
export function describe(summary: readonly string[], body = ''): string {
  const text = summary.length > 0 ? offer(summary) : 'Closed by debtsync: there is nothing left to bring home.';
  const region = `<!-- debtsync:write-back v${VERSION} ${editHashesOf(summary).join()} -->\n${text}\n${CLOSING}`;
  return withRegion(body, { opening: OPENING, closing: CLOSING }, region);
}
