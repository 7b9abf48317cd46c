import { BREAK, defuseMentions } from '../../model/defuse.js';
import type { Dialect } from '../forge/defuse.js';

const ISSUE_ADDRESS = /((?:https?:)?\/\/[^/\s]{1,260})?((?:\/[\w.-]{1,100}){2,6}\/(?:issues|pulls)\/)(\d)/gi;
/** Gitea has definition lists, inside which code starts and ends where no other Markdown reader expects it. */
const DEFINITION = /^[\s>]*:[ \t]/m;

/** What makes Gitea notify a person or leave a trace on an issue. `hosts` are the names that the server goes by. */
export function giteaDialect(hosts: readonly string[]): Dialect {
  const isHere = (origin: string | undefined) =>
    origin === undefined || hosts.includes(URL.parse(origin.replace(/^\/\//, 'https://'))?.hostname ?? '');
  // The link still works, and an escaped digit hides its number from the link scanner.
  const defuseAddresses = (text: string) =>
    text.replace(ISSUE_ADDRESS, (whole, origin: string | undefined, path: string, digit: string) =>
      isHere(origin) ? `${origin ?? ''}${path}%3${digit}` : whole,
    );
  return {
    defuseAddresses,
    // `!12` refers to an issue or pull request, as `#12` does.
    defuseText: (text) => defuseMentions(defuseAddresses(text)).replace(/!(?=\d)/g, `$&${BREAK}`),
    readsCodeOtherwise: (text) => DEFINITION.test(text),
  };
}
