import { defuseMentions } from '../../model/defuse.js';
import { type Dialect, defuseMarkdown as defuseIn } from '../forge/defuse.js';

const ISSUE_URL =
  /(https?:\/\/|\/\/|\b(?=www\.))([\w.:-]{1,260})(\/[\w.-]+\/[\w.-]+\/(?:issues|pull|discussions)\/)(\d)/gi;

/** The link still works, and leaves no trace on the issue that it leads to. */
function defuseAddresses(text: string, host: string): string {
  return text.replace(ISSUE_URL, (whole, scheme: string, linked: string, path: string, digit: string) => {
    if (/^(www\.)?github\.com$/i.test(linked)) return `${scheme || 'https://'}redirect.github.com${path}${digit}`;
    // Only github.com has a redirecting host. Elsewhere, an escaped digit hides the number from the link scanner.
    return linked.toLowerCase() === host ? `${scheme}${linked}${path}%3${digit}` : whole;
  });
}

/** Text in which nothing is code, such as a title. `host` is that of the GitHub which will show it. */
export const defuseText = (text: string, host: string): string => defuseMentions(defuseAddresses(text, host));

export const dialectAt = (host: string): Dialect => ({
  defuseText: (text) => defuseText(text, host),
  defuseAddresses: (text) => defuseAddresses(text, host),
});

export const defuseMarkdown = (source: string, host: string): string => defuseIn(source, dialectAt(host));
