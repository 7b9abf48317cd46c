/** Each name is a file in `commands/`, imported only when it runs: the libraries behind them take most of a second. */
export const COMMANDS = [
  { name: 'init', operands: '[paths...]', summary: 'find the debt documents and write a configuration' },
  { name: 'scan', operands: '[paths...]', summary: 'list the items in the documents' },
  { name: 'review', operands: '', summary: "answer the reader's questions about what is an item" },
  { name: 'check', operands: '[paths...]', summary: 'report findings from the documents alone' },
  { name: 'doctor', operands: '', summary: 'test the configuration against the services' },
  { name: 'plan', operands: '', summary: 'show what sync would do' },
  { name: 'sync', operands: '', summary: 'bring the tracker in step, and send the digest' },
  { name: 'pull', operands: '', summary: "write the tracker's changes into the local documents" },
  { name: 'history', operands: '', summary: 'show what runs have changed, and why' },
  { name: 'undo', operands: '<run>', summary: 'take a run\'s changes back: give its id, or "last"' },
  { name: 'report', operands: '[paths...]', summary: 'write the state of the debt as a report' },
  { name: 'worker', operands: '', summary: 'sync on the schedule' },
  { name: 'status', operands: '', summary: 'show the last and next runs' },
  { name: 'detach', operands: '', summary: "remove a project's markers, labels and pull request" },
] as const;

export type CommandName = (typeof COMMANDS)[number]['name'];

const row = (term: string, description: string): string => `  ${term.padEnd(19)}${description}`;

/** What `debtsync --help` prints. */
export const overview = `Usage: debtsync <command> [options]

Keeps Markdown debt documents and an issue tracker in step.

Commands:
${COMMANDS.map(({ name, operands, summary }) => row(`${name} ${operands}`, summary)).join('\n')}

Options:
${row('-h, --help', "show this, or after a command, that command's options")}
${row('-V, --version', 'show the version')}
`;
