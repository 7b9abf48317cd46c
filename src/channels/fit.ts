import type { Digest } from '../model/digest.js';

/**
 * The fullest rendering that a service takes. `room` is how many entries each section may show, so a long section
 * gives way before a short one loses anything.
 */
export function fit<Message>(
  { sections }: Digest,
  render: (room: number) => Message,
  fits: (message: Message) => boolean,
): Message {
  let fitting = 0;
  let tooMany = Math.max(0, ...sections.map(({ entries }) => entries.length)) + 1;
  while (tooMany - fitting > 1) {
    const room = (fitting + tooMany) >> 1;
    if (fits(render(room))) fitting = room;
    else tooMany = room;
  }
  return render(fitting);
}

/** Joins lines into as few texts as possible, each within `most` characters unless one line alone is longer. */
export function pack(lines: readonly string[], most: number): string[] {
  const texts: string[] = [];
  for (const line of lines) {
    const last = texts.at(-1);
    if (last !== undefined && last.length + 1 + line.length <= most) texts[texts.length - 1] = `${last}\n${line}`;
    else texts.push(line);
  }
  return texts;
}

/** A URL that cannot end the link that it is put in. */
export const linkTarget = (url: string): string =>
  url.replace(/[()<>|\\]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
