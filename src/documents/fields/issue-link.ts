import type { IssueLink } from '../../model/item.js';
import { linksIn, plain } from '../markdown/inline.js';
import type { Span } from '../markdown/span.js';

const GITHUB = /^https?:\/\/[^/\s]+\/([\w.-]+\/[\w.-]+)\/issues\/(\d+)(?![\w-])/;
const LINEAR = /^https:\/\/linear\.app\/[\w-]+\/issue\/([A-Z][A-Z\d]*-\d+)/i;
const REF = /^(?:(?:[\w.-]+\/[\w.-]+)?#\d+|[A-Z][A-Z\d]{0,9}-\d+)(?=$|[,;]| ?\()/;

export function issueAt(url: string): IssueLink | null {
  const [address, repository, number] = GITHUB.exec(url) ?? [];
  if (address) return { ref: `${repository}#${number}`, url: address };
  const key = LINEAR.exec(url)?.[1];
  return key ? { ref: key.toUpperCase(), url } : null;
}

/** The issue that a field's value is, as opposed to one that its prose mentions. A pull request is none. */
export function issueOf(value: Span): IssueLink | null {
  const text = plain(value.text.slice(0, 1000));
  const [link] = linksIn(value);
  if (link && text.startsWith(plain(link.label))) {
    const issue = issueAt(link.url);
    if (issue || /\/pull\/|^#/.test(link.url)) return issue;
  }
  const ref = REF.exec(text)?.[0].replace(/^GH-/, '#');
  return ref ? { ref, url: null } : issueAt(/^<?([^\s<>]*)/.exec(text)?.[1] ?? '');
}
