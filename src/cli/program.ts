import { setFlagsFromString } from 'node:v8';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { isDay } from '../model/day.js';
import { InputError, ServiceError } from '../model/errors.js';
import { listOf } from '../model/words.js';
import { type CommandHandler, EXIT, type ExitCode } from './flags.js';
import { COMMANDS, type CommandName, overview } from './overview.js';
import { version } from './version.js';

function day(text: string): string {
  if (!isDay(text)) throw new InvalidArgumentError('Write a real day as YYYY-MM-DD.');
  return text;
}

function count(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Write a whole number.');
  return Number(text);
}

const collect = (text: string, earlier: string[] = []): string[] => [...earlier, text];

const config = () => new Option('--config <file>', 'the configuration file (default: debtsync.yaml)');
const project = () => new Option('--project <name>', 'only this project, or this owner/name repository');
const today = () => new Option('--today <day>', 'take this YYYY-MM-DD as today').argParser(day);
const item = () => new Option('--item <key>', 'only this item, by key, ID or path:line');
const dryRun = () => new Option('--dry-run', 'show what would change, and change nothing');
const format = (...choices: string[]) => new Option('--format <format>', 'output format').choices(choices);
const failOn = (fallback: string) =>
  new Option('--fail-on <severity>', 'exit 1 on findings this severe')
    .choices(['error', 'warning', 'never'])
    .default(fallback);

const reading = (...formats: string[]) => [config(), project(), format(...formats), today()];

const reconciling = () => [
  ...reading('text', 'json', 'markdown'),
  failOn('never'),
  new Option('--prefer <side>', "settle drift and conflicts with the document's values").choices(['doc']),
  item(),
  new Option('--allow-creates <n>', 'raise the limit on creates for this run').argParser(count),
  new Option('--allow-closes <n>', 'raise the limit on closes for this run').argParser(count),
  new Option('--allow-updates <n>', 'raise the limit on updates for this run').argParser(count),
  new Option('--allow-reopens <n>', 'raise the limit on reopens for this run').argParser(count),
  new Option('--allow-lost-documents', 'close the issues of a document that is gone or has shrunk'),
  new Option('--allow-stale', 'write from an older commit or another branch'),
  new Option('--allow-public', 'write private documents to a public tracker'),
  new Option('--allow-same-title', 'create an issue although another looks like it'),
  new Option('--recreate', 'replace issues that were deleted or transferred'),
  new Option('--retract', 'close the issues of items that are now ignored or skipped, as not planned'),
  new Option('--reclaim', "take over the issues that look like new items' and bear another's marker"),
  new Option('--renamed-from <name>', "take over the issues marked with the project's old name"),
];

const optionsOf = (): Record<CommandName, Option[]> => ({
  init: [config()],
  scan: [...reading('text', 'json'), failOn('never'), new Option('--explain', 'say why each line was taken or not')],
  check: [
    ...reading('text', 'json', 'github', 'sarif'),
    failOn('error'),
    new Option('--base <ref>', 'report only what has changed since this git ref'),
  ],
  review: [
    config(),
    project(),
    new Option('--answer <id=choice>', 'answer one question; can be repeated').argParser(collect),
    new Option('--yes', 'take the best guess for every other question'),
  ],
  doctor: [config(), project()],
  plan: [...reconciling(), new Option('--digest', 'also show the digest that sync would send')],
  sync: [...reconciling(), new Option('--defer-digest', 'send no digest; the next one says what this run did')],
  pull: [...reading('text', 'json'), item(), dryRun()],
  history: [config(), project(), format('text', 'json'), item(), new Option('--run <id>', 'only this run, or "last"')],
  undo: [config(), project(), format('text', 'json'), item(), dryRun()],
  report: [
    ...reading('markdown', 'html', 'csv', 'json'),
    failOn('never'),
    new Option('--out <file>', 'write here, in the format that the extension names'),
  ],
  worker: [config(), project(), today(), new Option('--run-now', 'also sync at start')],
  status: [config(), project(), format('text', 'json')],
  detach: [config(), project(), dryRun()],
});

/** Commander suggests only the command's own options, and so has nothing to say to `sync --dry-run`. */
function hintFor(error: string, command: CommandName, options: Record<CommandName, Option[]>): string {
  const flag = /^error: unknown option '([^'=]*)/.exec(error)?.[1];
  if (flag === undefined) return '';
  if (command === 'sync' && /^--(dry-?run|digest)$/.test(flag)) {
    return '("debtsync plan --digest" shows what sync would do and say.)\n';
  }
  const owners = COMMANDS.flatMap(({ name }) => (options[name].some(({ long }) => long === flag) ? name : []));
  if (owners.length > 0) return `(It is an option of ${listOf(owners, owners.length)}.)\n`;
  return error.includes('Did you mean') ? '' : `("debtsync ${command} --help" lists the options.)\n`;
}

export function buildProgram(onExit: (code: ExitCode) => void): Command {
  const program = new Command('debtsync').version(version).exitOverride();
  program.helpInformation = () => overview;
  const options = optionsOf();
  for (const { name, operands, summary } of COMMANDS) {
    const command = program.command(`${name} ${operands}`.trim()).description(summary);
    for (const option of options[name]) command.addOption(option);
    command.configureOutput({ outputError: (error, write) => write(error + hintFor(error, name, options)) });
    command.action(async () => {
      const handler = (await import(/* @vite-ignore */ `./commands/${name}.js`)) as { run: CommandHandler };
      onExit(await handler.run({ ...command.opts(), paths: command.args, cwd: '.', env: process.env }));
    });
  }
  return program;
}

export async function run(args: string[]): Promise<ExitCode> {
  // On a large machine V8 lets the heap grow to four times what is alive before it collects again. A run holds all of
  // its items and issues at once, so that would double its peak memory, to save very little time.
  setFlagsFromString('--heap-growing-percent=50');
  let exitCode: ExitCode = EXIT.done;
  try {
    await buildProgram((code) => {
      exitCode = code;
    }).parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
    const expected = error instanceof InputError || error instanceof ServiceError;
    // Anything else is a bug, and its stack is what a report needs. Node's own exit code, 1, would mean "findings".
    console.error(expected ? `debtsync: ${error.message}` : error);
    return error instanceof InputError ? EXIT.badInput : EXIT.incomplete;
  }
}
