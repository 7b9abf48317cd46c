import { InputError } from '../model/errors.js';
import { countOf, cut } from '../model/words.js';

export interface Mistake {
  line: number;
  /** What is wrong and what to do about it, without the file or line. */
  message: string;
}

const MISTAKES_SHOWN = 5;
const LONGEST_MESSAGE = 1000;

/** A configuration file that cannot be used. Its message has a line for each of the first mistakes. */
export class ConfigError extends InputError {
  readonly file: string;
  /** Those that the message shows. */
  readonly mistakes: readonly Mistake[];

  constructor(file: string, mistakes: readonly Mistake[]) {
    const distinct = [...new Map(mistakes.map((each) => [`${each.line} ${each.message}`, each])).values()];
    const rest = distinct.splice(MISTAKES_SHOWN);
    const shown = distinct.map(({ line, message }) => ({ line, message: cut(message, LONGEST_MESSAGE) }));
    const lines = shown.map(({ line, message }) => `${file}:${line}: ${message}`);
    super([...lines, ...(rest.length > 0 ? [`… and ${countOf(rest.length, 'other')}.`] : [])].join('\n'));
    this.file = file;
    this.mistakes = shown;
  }
}
