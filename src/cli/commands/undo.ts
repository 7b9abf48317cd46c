import { undoJson, undoRun } from '../../library/history.js';
import { renderUndo } from '../../reports/terminal/run.js';
import { type CommandHandler, EXIT } from '../flags.js';
import { note, print, printJson, terminalStyle } from '../output.js';
import { withProgress } from '../progress.js';
import { stopSignal } from '../signals.js';

export const run: CommandHandler = async (input) => {
  const signal = stopSignal(() => note('Stopping after the job in hand. Run it again to finish.'));
  const name = input.paths?.[0] ?? '';
  const undone = await withProgress('Undoing', (progress) => undoRun({ ...input, ...progress, run: name, signal }));
  const json = undoJson(undone);
  if (input.format === 'json') printJson(json);
  else print(renderUndo(undone.undoes, undone.result, terminalStyle()));
  for (const { message } of undone.failures) note(`debtsync: ${message}`);
  return json.complete ? EXIT.done : EXIT.incomplete;
};
