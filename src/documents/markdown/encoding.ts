import { isUtf8 } from 'node:buffer';

export interface Decoded {
  text: string;
  /** The same encoding and byte-order mark again; null for text that the encoding cannot hold. */
  encode(text: string): Uint8Array | null;
}

/** Bytes 0x80 to 0x9f. Some Node releases decode `windows-1252` as Latin-1, which has controls there. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';
const UTF8_RUN = /(?:[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}){1,999}/g;
const SAMPLE_BYTES = 4096;

const from1252 = (latin1: string): string =>
  latin1.replace(/[\x80-\x9f]/g, (char) => WINDOWS_1252.charAt(char.charCodeAt(0) - 0x80));

function to1252(text: string): Uint8Array | null {
  const latin1 = text.replace(/[\u0100-\uffff]/g, (char) =>
    WINDOWS_1252.includes(char) ? String.fromCharCode(0x80 + WINDOWS_1252.indexOf(char)) : char,
  );
  return /[\u0100-\uffff]/.test(latin1) ? null : Buffer.from(latin1, 'latin1');
}

/** Without a mark, UTF-16 shows in the zero byte that goes with each ASCII character, always on the same side. */
function utf16Order(bytes: Buffer): 'le' | 'be' | null {
  if (bytes.length < 2 || bytes.length % 2 === 1) return null;
  const mark = bytes.readUInt16BE(0);
  if (mark === 0xfffe || mark === 0xfeff) return mark === 0xfffe ? 'le' : 'be';
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const zeros = (side: number) => sample.filter((byte, at) => byte === 0 && at % 2 === side).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (Math.max(even, odd) < sample.length / 10 || Math.min(even, odd) > Math.max(even, odd) / 10) return null;
  return odd > even ? 'le' : 'be';
}

function unicode(marked: string, encode: (text: string) => Uint8Array): Decoded {
  const mark = marked.startsWith('\ufeff') ? '\ufeff' : '';
  return { text: marked.slice(mark.length), encode: (text) => encode(mark + text) };
}

function legacy(bytes: Buffer): Decoded | string {
  const latin1 = bytes.toString('latin1');
  const strays = latin1.replace(UTF8_RUN, '');
  // Western text has an accent here and there. Whole words of high bytes are another script's code page.
  const count = (pattern: RegExp) => strays.length - strays.replace(pattern, '').length;
  if (count(/[\x80-\xff]{3,}/g) * 2 > count(/[\x80-\xff]/g)) {
    return 'The file is not in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.';
  }
  if (latin1.length - strays.length <= count(/[\x80-\xff]/g)) return { text: from1252(latin1), encode: to1252 };
  // UTF-8 with a few bytes pasted in from elsewhere can be read, but not written back as it was.
  const text = latin1.replace(new RegExp(`(${UTF8_RUN.source})|[\\x80-\\x9f]`, 'g'), (stray, run?: string) =>
    run ? Buffer.from(run, 'latin1').toString() : from1252(stray),
  );
  return { text, encode: () => null };
}

/** The text, or why there is none. */
export function decode(source: Uint8Array): Decoded | string {
  const bytes = Buffer.from(source.buffer, source.byteOffset, source.byteLength);
  const binary = 'The file is binary, not text. Leave it out of the documents, or save it as Markdown in UTF-8.';
  const order = utf16Order(bytes);
  if (order) {
    const swap = (buffer: Buffer) => (order === 'be' ? Buffer.from(buffer).swap16() : buffer);
    const text = swap(bytes).toString('utf16le');
    return text.includes('\0') ? binary : unicode(text, (edited) => swap(Buffer.from(edited, 'utf16le')));
  }
  // Text may have a stray zero byte. A run of them is a binary file, or one that a crash cut short.
  if (bytes.includes(0) && (bytes.includes('\0\0') || !isUtf8(bytes))) return binary;
  return isUtf8(bytes) ? unicode(bytes.toString(), (edited) => Buffer.from(edited)) : legacy(bytes);
}
