import { execFile } from 'node:child_process';
import type { Environment } from '../../model/service.js';

/** Where git runs. It sees only `env`, never this process's own variables. */
export interface GitContext {
  cwd: string;
  env: Environment;
}

export type GitResult = { ok: true; output: Buffer } | { ok: false; reason: string };

const MAX_OUTPUT_BYTES = 512 * 1024 * 1024;

/** A partial clone would otherwise fetch what it lacks, and a read would otherwise refresh the index. */
const READ_ONLY = { GIT_NO_LAZY_FETCH: '1', GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C' };

/** A failure is returned, not thrown: git may be missing, and the folder may be no checkout. */
export function runGit({ cwd, env }: GitContext, args: readonly string[], input = ''): Promise<GitResult> {
  const options = { cwd, env: { ...env, ...READ_ONLY }, encoding: 'buffer', maxBuffer: MAX_OUTPUT_BYTES } as const;
  return new Promise((resolve) => {
    const child = execFile('git', ['-c', 'log.showSignature=false', ...args], options, (error, output, errors) => {
      if (!error) return resolve({ ok: true, output });
      const said = errors
        .toString()
        .split('\n', 1)[0]
        ?.replace(/^fatal: /, '');
      resolve({ ok: false, reason: error.code === 'ENOENT' ? 'git is not installed' : said || error.message });
    });
    // A git that exits before reading its input is reported above, by its exit code.
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** The output, split at `separator` and without empty entries; null when git fails. */
export async function gitList(git: GitContext, args: readonly string[], separator = '\n'): Promise<string[] | null> {
  const result = await runGit(git, args);
  return result.ok ? result.output.toString().split(separator).filter(Boolean) : null;
}

/** Many blobs through one process. One that the clone does not have is left out. */
export async function readBlobs(git: GitContext, ids: Iterable<string>): Promise<Map<string, Uint8Array>> {
  const blobs = new Map<string, Uint8Array>();
  const result = await runGit(git, ['cat-file', '--batch'], [...new Set(ids)].map((id) => `${id}\n`).join(''));
  if (!result.ok) return blobs;
  const { output } = result;
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf('\n', at) + 1;
    const [id = '', , size] = output.toString('utf8', at, start - 1).split(' ');
    if (size !== undefined) blobs.set(id, output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return blobs;
}
