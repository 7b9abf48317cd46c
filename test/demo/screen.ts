import { terminalStyle } from '../../src/cli/output.js';
import { alignRows } from '../../src/reports/terminal/style.js';

const style = terminalStyle();
const INDENT = '   ';
const ENTITIES = { '&amp;': '&', '&lt;': '<', '&gt;': '>' };

/** Tells the command, which writes to a pipe, whether this terminal takes colour. */
export const colorEnv = { FORCE_COLOR: style.bold('x') === 'x' ? '0' : '1' };

const say = (lines) => console.log(`${lines.map((line) => (INDENT + line).trimEnd()).join('\n')}\n`);

const layout = { columns: style.columns - INDENT.length };

/** Output from a pipe is not wrapped. Its last column is wrapped here, as the command does in a terminal. */
function rewrap(line) {
  const [, lead = '', last = line] = /^(.*\S *) {2}(.*)$/.exec(line) ?? [];
  return alignRows([[lead, last]], layout);
}

function panel(title, lines) {
  const wrapped = lines.flatMap((line) => alignRows([[style.dim('│'), line]], layout));
  say([style.dim(`┌  ${title}`), ...wrapped, style.dim('└')]);
}

export const showStep = (text) => console.log(`${style.bold(style.cyan(text))}\n`);

export const showFile = (name, text) => panel(name, text.trimEnd().split('\n'));

export const showCommand = (args, output) =>
  say([style.bold(`$ debtsync ${args.join(' ')}`), ...output.trimEnd().split('\n').flatMap(rewrap)]);

export function showIssues(repository, issues) {
  const rows = issues.map(({ number, state, title, assignees, labels }) => [
    `#${number}`,
    state === 'OPEN' ? style.green('open') : style.magenta('closed'),
    title,
    assignees.join(', '),
    style.dim(labels.join(', ')),
  ]);
  panel(`GitHub: ${repository}`, alignRows(rows));
}

/** The message as Slack would show it. `names` are by member ID. */
export function showSlack({ blocks }, names) {
  const render = (mrkdwn) =>
    mrkdwn
      .replace(/<@(\w+)>/g, (_, id) => style.cyan(names[id]))
      .replace(/<[^|>]+\|([^>]+)>/g, '$1')
      .replace(/\*([^*]+)\*/g, (_, text) => style.bold(text))
      .replace(/&(?:amp|lt|gt);/g, (entity) => ENTITIES[entity]);
  const linesOf = ({ type, text, elements }) => {
    if (type === 'header') return [style.bold(text.text)];
    if (type === 'context') return ['', ...elements.map((each) => style.dim(render(each.text)))];
    return ['', ...render(text.text).split('\n')];
  };
  panel('Slack', blocks.flatMap(linesOf));
}
