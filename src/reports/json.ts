/** The characters that `JSON.stringify` leaves as they are, and a terminal would obey. */
const UNSAFE = /[\u007f-\u009f\p{Bidi_Control}]/gu;

export const unicodeEscape = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Indented JSON that parses to exactly `value`, and is safe to print. */
export const toJson = (value: unknown): string => JSON.stringify(value, null, 2).replace(UNSAFE, unicodeEscape);
