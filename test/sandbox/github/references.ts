import { closeIssue } from './issues.js';

const MENTION = /(?<![\w`])@([a-z\d][a-z\d-]*(?:\/[\w-]+)?)/gi;
const REFERENCE = String.raw`(?:(?:[\w.-]+/[\w.-]+)?#|\bGH-|https?://github\.com/[\w.-]+/[\w.-]+/(?:issues|pull)/)(\d+)\b`;
const CLOSING = new RegExp(String.raw`\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+${REFERENCE}`, 'gi');

/**
 * Whom a text would notify, and what it would cross-link. Nobody knows for sure that code or a backslash prevents
 * either, so here they do not.
 */
export function reachOf(text) {
  const shown = text.replace(/<!--[\s\S]*?-->/g, '').replace(/[\\`]/g, '');
  return {
    mentions: Array.from(shown.matchAll(MENTION), ([, login]) => login),
    references: Array.from(shown.matchAll(new RegExp(REFERENCE, 'gi')), ([reference]) => reference),
  };
}

/** What "Fixes #12" does once it reaches the default branch. */
export function closeMentionedIssues(session, repository, text) {
  for (const [, number] of text.replaceAll('\\', '').matchAll(CLOSING)) {
    const issue = repository.numbered.get(Number(number));
    if (issue?.__typename === 'Issue' && issue.state === 'OPEN' && !issue.deleted) closeIssue(session, issue);
  }
}
