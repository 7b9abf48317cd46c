import { createInterface } from 'node:readline';

/** Resolves to the reply in lower case, or to null after Ctrl-C or Ctrl-D. */
export type Prompt = (text: string) => Promise<string | null>;

export const hasTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stdout.isTTY);

export async function withPrompt<Result>(task: (prompt: Prompt) => Promise<Result>): Promise<Result> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  // Unlike `question`, the iterator keeps lines that were typed ahead.
  const lines = terminal[Symbol.asyncIterator]();
  let isClosed = false;
  terminal.on('close', () => {
    isClosed = true;
  });
  try {
    return await task(async (text) => {
      terminal.setPrompt(text);
      if (!isClosed) terminal.prompt();
      const line = await lines.next();
      if (line.done) process.stdout.write('\n');
      return line.done ? null : line.value.trim().toLowerCase();
    });
  } finally {
    terminal.close();
  }
}
