import { isUtf8 } from 'node:buffer';
import chardet from 'chardet';
import iconv from 'iconv-lite';

export interface DecodedText {
  /** Without the byte order mark. */
  text: string;
  /** In the same encoding, with the same mark. Null for text that the encoding cannot hold. */
  encode(text: string): Uint8Array | null;
}

const MARK = '\ufeff';
const SAMPLE_BYTES = 65_536;

/** chardet decides, except in the cases that it is known to get wrong. */
function encodingOf(bytes: Buffer): string {
  // It knows UTF-16 only by its byte order mark.
  if (bytes.length > 1 && (bytes[0] === 0) !== (bytes[1] === 0)) return bytes[0] === 0 ? 'utf-16be' : 'utf-16le';
  if (isUtf8(bytes)) return 'utf-8';
  // One stray byte makes it give up UTF-8, which would garble every ✅ in the file.
  const beyondAscii = bytes.toString().replace(/\p{ASCII}+/gu, '');
  if (beyondAscii.replaceAll('\ufffd', '').length * 2 >= beyondAscii.length) return 'utf-8';
  const from = Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - SAMPLE_BYTES / 8);
  const name = chardet.detect(bytes.subarray(from, from + SAMPLE_BYTES)) ?? '';
  // It cannot tell the Latin code pages apart by a few accents, and takes some binary files for UTF-32.
  return /^(?:ISO-8859-[129]|windows-125[0478]|UTF-32..)$/.test(name) || !iconv.encodingExists(name)
    ? 'windows-1252'
    : name;
}

/** The one place where a file's bytes become text. */
export function decodeText(source: Uint8Array): DecodedText {
  const bytes = Buffer.from(source.buffer, source.byteOffset, source.byteLength);
  const encoding = encodingOf(bytes);
  const decode = (encoded: Buffer) => iconv.decode(encoded, encoding, { stripBOM: false });
  const marked = decode(bytes);
  const mark = marked.startsWith(MARK) ? MARK : '';
  return {
    text: marked.slice(mark.length),
    encode(text) {
      const encoded = iconv.encode(mark + text, encoding);
      return decode(encoded) === mark + text ? encoded : null;
    },
  };
}
