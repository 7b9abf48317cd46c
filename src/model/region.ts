/** The comments between which we write in a text that people also edit. */
interface RegionMarks {
  opening: RegExp;
  closing: string;
}

/** `body` with the marked part replaced by `region`, which has its own marks. Whatever people wrote around it is kept. */
export function withRegion(body: string, { opening, closing }: RegionMarks, region: string): string {
  const start = opening.exec(body)?.index;
  const end = start === undefined ? -1 : body.indexOf(closing, start);
  if (end >= 0) return body.slice(0, start) + region + body.slice(end + closing.length);
  // Without both ends, our words cannot be told from a person's.
  return [body.replace(opening, '').trim(), region].filter(Boolean).join('\n\n');
}
