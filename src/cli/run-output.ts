import { InputError } from '../model/errors.js';
import { type Item, publicItem } from '../model/item.js';
import { isComplete, type ProjectResult, type RunResult } from '../model/run.js';
import { isSelected } from '../reconcile/input.js';
import { renderRunMarkdown } from '../reports/run-markdown.js';
import { renderRun } from '../reports/terminal/run.js';
import { type CommandInput, EXIT, type ExitCode } from './flags.js';
import { exitFor, print, printJson, terminalStyle } from './output.js';

/** A mistyped `--item` would otherwise look like a night with nothing to do. */
export function requireItem(items: readonly Item[], { item: selector }: CommandInput): void {
  if (selector === undefined || items.some((item) => isSelected(item, selector))) return;
  throw new InputError(`--item ${selector} matches no item. Give an ID, a key or path:line, as "debtsync scan" shows.`);
}

/** All that is printed here has to be kept in every later release. */
function published({ name, items, changes, findings, error, webUrl, pullRequestUrl }: ProjectResult) {
  return { name, items: items.map(publicItem), changes, findings, error, webUrl, pullRequestUrl };
}

export function printRun(result: RunResult, flags: CommandInput): ExitCode {
  const { today, projects } = result;
  // The item of a close may have left its document.
  if (projects.every(({ error, changes }) => error === null && changes.length === 0)) {
    requireItem(
      projects.flatMap(({ items }) => items),
      flags,
    );
  }
  if (flags.format === 'json') {
    printJson({ version: 1, today, projects: projects.map(published) });
  } else {
    print(flags.format === 'markdown' ? renderRunMarkdown(result) : renderRun(result, terminalStyle()));
  }
  if (!projects.every(isComplete)) return EXIT.incomplete;
  return exitFor(
    projects.flatMap(({ findings }) => findings),
    flags.failOn,
  );
}
