import { type Finding, SEVERITIES } from '../model/finding.js';
import type { Environment } from '../model/service.js';
import { toJson } from '../reports/json.js';
import { createStyle, type Style } from '../reports/terminal/style.js';
import { type CommandInput, EXIT, type ExitCode } from './flags.js';

// A reader that has seen enough (`| head`) is no failure, and must not cut a sync short or change the exit code.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

function wantsColor(isTerminal: boolean, { FORCE_COLOR, NO_COLOR, TERM }: Environment): boolean {
  if (NO_COLOR) return false;
  if (FORCE_COLOR) return FORCE_COLOR !== '0' && FORCE_COLOR !== 'false';
  return isTerminal && TERM !== 'dumb';
}

export function terminalStyle(
  { isTTY = false, columns }: { isTTY?: boolean; columns?: number } = process.stdout,
  env: Environment = process.env,
): Style {
  return createStyle({ color: wantsColor(isTTY, env), columns: (isTTY && columns) || undefined });
}

/** Ends the text with a newline if it has none. Never follow it with `process.exit`, which drops what a pipe has yet to take. */
export function print(text: string): void {
  if (text !== '') process.stdout.write(text.endsWith('\n') ? text : `${text}\n`);
}

/** For what is not a result: it goes to stderr. */
export function note(text: string): void {
  process.stderr.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(toJson(value));
}

export function exitFor(
  findings: readonly Pick<Finding, 'severity'>[],
  failOn: CommandInput['failOn'] = 'never',
): ExitCode {
  if (failOn === 'never') return EXIT.done;
  const fails = findings.some(({ severity }) => SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(failOn));
  return fails ? EXIT.findings : EXIT.done;
}
