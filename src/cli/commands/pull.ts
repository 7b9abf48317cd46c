import { pullRun } from '../../library/runs.js';
import { countOf } from '../../model/words.js';
import { renderDiff } from '../../reports/terminal/diff.js';
import { findingLines } from '../../reports/terminal/findings.js';
import { clean } from '../../reports/wording.js';
import { pullJson } from '../../sync/pull.js';
import { type CommandHandler, EXIT } from '../flags.js';
import { print, printJson, terminalStyle } from '../output.js';
import { withProgress } from '../progress.js';

export const run: CommandHandler = async (input) => {
  const pulls = await withProgress('Pulling', (progress) => pullRun({ ...input, ...progress }));
  if (input.format === 'json') {
    printJson(pullJson(pulls));
    return EXIT.done;
  }
  const style = terminalStyle();
  const files = pulls.flatMap((pull) => pull.files);
  const edits = pulls.flatMap((pull) => pull.edits);
  const left = pulls.flatMap((pull) => pull.findings);
  const shown = input.dryRun ? files.map(({ before, after }) => renderDiff(before, after, style)) : edits.map(clean);
  print([...shown, ...findingLines(left, style)].join('\n'));
  const tally = `${countOf(edits.length, 'item')} in ${countOf(files.length, 'file')}`;
  const done = edits.length === 0 ? 'Nothing to pull.' : `${input.dryRun ? 'Would edit' : 'Edited'} ${tally}.`;
  print(style.bold(left.length === 0 ? done : `${done} ${countOf(left.length, 'difference')} left to settle by hand.`));
  return EXIT.done;
};
