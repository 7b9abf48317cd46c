import { historyOf } from '../../library/history.js';
import { renderHistory } from '../../reports/history.js';
import { type CommandHandler, EXIT } from '../flags.js';
import { print, printJson, terminalStyle } from '../output.js';

export const run: CommandHandler = async (input) => {
  const history = await historyOf(input);
  const isWhole = input.run !== undefined || input.item !== undefined;
  if (input.format === 'json') printJson(history);
  else print(renderHistory(history.runs, history.changes, isWhole, terminalStyle()));
  return EXIT.done;
};
