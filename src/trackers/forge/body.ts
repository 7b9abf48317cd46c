const BEGIN = '<!-- debtsync:begin. This text comes from the document. Write your own above or below it. -->';
const END = '<!-- debtsync:end -->';
const COMMENT = /<!-- debtsync:(begin|end|marker|dashboard)\b([^<>]*)-->/g;
const SIGNATURE = / signed:([\w-]+)$/;
/** The line that ends every item's text. */
const SOURCE_LINE = /^From \[?`[^`\r\n]+`.*/m;

/** An issue's body, less the comments that we put there. Everything else is kept to the byte. */
export interface IssueBody {
  before: string;
  /** What stands between our delimiters. Null when there are none: `before` is then the whole body. */
  region: string | null;
  after: string;
}

interface HiddenComment {
  kind: string;
  content: string;
  signature: string | undefined;
  start: number;
  end: number;
}

/** A listing asks several questions of each body in turn. */
let last: { raw: string; comments: readonly HiddenComment[] } = { raw: '', comments: [] };

function commentsIn(raw: string): readonly HiddenComment[] {
  if (raw === last.raw) return last.comments;
  const comments = Array.from(raw.matchAll(COMMENT), ({ 0: whole, 1: kind = '', 2: content = '', index }) => ({
    kind,
    content: content.trim().replace(SIGNATURE, ''),
    signature: SIGNATURE.exec(content.trim())?.[1],
    start: index,
    end: index + whole.length,
  }));
  last = { raw, comments };
  return comments;
}

const bare = (text: string): string => text.replace(COMMENT, '');

/** Encoded, and in order. There are several when someone has pasted in the source of another issue. */
export const markersIn = (raw: string): string[] =>
  commentsIn(raw).flatMap(({ kind, content }) => (kind === 'marker' ? content : []));

export const dashboardStateIn = (raw: string): string | null =>
  commentsIn(raw).findLast(({ kind }) => kind === 'dashboard')?.content ?? null;

/** Where a server does not say who edited a body, a signature after the marker shows that we put it there. */
export const signatureIn = (raw: string): string | undefined =>
  commentsIn(raw).find(({ kind }) => kind === 'marker')?.signature;

/** Like `renderBody`, it always differs from `unlike`. */
export function renderDashboard(text: string, state: string, unlike?: string): string {
  const lead = `${text}\n\n<!-- debtsync:dashboard ${state} `;
  return `${lead}-->` === unlike?.trimEnd() ? `${lead} -->` : `${lead}-->`;
}

/** The region is the last one that opens before the issue's own marker, or else the first. */
export function parseBody(raw: string, ownMarker?: string): IssueBody {
  const comments = commentsIn(raw);
  const delimiters = comments.filter(({ kind }) => kind === 'begin' || kind === 'end');
  const regions = delimiters.flatMap((begin, index) => {
    const end = delimiters[index + 1];
    return begin.kind === 'begin' && end?.kind === 'end' ? { begin, end } : [];
  });
  const limit = comments.find(({ kind, content }) => kind === 'marker' && content === ownMarker)?.start ?? 0;
  const own = regions.findLast(({ begin }) => begin.start < limit) ?? regions[0];
  if (!own) return { before: bare(raw), region: null, after: '' };
  return {
    before: bare(raw.slice(0, own.begin.start)),
    region: bare(raw.slice(own.begin.end, own.end.start)),
    after: bare(raw.slice(own.end.end)),
  };
}

const lineEndOf = ({ before, region, after }: IssueBody): string =>
  [before, region, after].some((part) => part?.includes('\r\n')) ? '\r\n' : '\n';

export const EMPTY_BODY: IssueBody = { before: '', region: null, after: '' };

/** A browser saves every line with CRLF, and that is no edit. */
export const textOf = ({ region }: IssueBody): string | null => region?.replaceAll('\r\n', '\n').trim() || null;

export function withText(body: IssueBody, text: string): IssueBody {
  const lineEnd = lineEndOf(body);
  const region = `\n\n${text}\n\n`.replaceAll('\n', lineEnd);
  if (body.region !== null) return { ...body, region };
  const theirs = body.before.trimEnd();
  return { before: theirs && theirs + lineEnd + lineEnd, region, after: '' };
}

/** For an issue of ours that has lost all its comments: our text runs from the top to the line that names its source. */
export function withRegionRestored(body: IssueBody): IssueBody {
  const source = body.region === null ? SOURCE_LINE.exec(body.before) : null;
  if (!source) return body;
  const end = source.index + source[0].length;
  const padding = lineEndOf(body).repeat(2);
  return { before: '', region: padding + body.before.slice(0, end).trim() + padding, after: body.before.slice(end) };
}

/** The result always differs from `unlike`: saving the same text again would not make us the body's last editor. */
export function renderBody(body: IssueBody, marker: string, unlike?: string): string {
  const { before, region, after } = body;
  const text = (region === null ? before : before + BEGIN + region + END + after).trimEnd();
  const lead = `${text && text + lineEndOf(body).repeat(2)}<!-- debtsync:marker ${marker} `;
  return `${lead}-->` === unlike?.trimEnd() ? `${lead} -->` : `${lead}-->`;
}

/** The body without our comments. */
export function renderPlain(body: IssueBody): string {
  const parts = [body.before.trimEnd(), body.region?.trim(), body.after.replace(/^\s*\n/, '').trimEnd()];
  return parts.filter(Boolean).join(lineEndOf(body).repeat(2));
}

/** Whether someone has written above or below our text. */
export function hasOthersText(raw: string): boolean {
  const { before, after, region } = parseBody(raw, markersIn(raw)[0]);
  return region !== null && (before + after).trim() !== '';
}

export const signed = (marker: string, signature: string | null): string =>
  signature === null ? marker : `${marker} signed:${signature}`;
