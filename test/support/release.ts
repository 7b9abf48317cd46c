import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './cli.js';

export const RELEASE = '772a3c0';

/** The folder of the released commit, built from git's history on first use. */
export function buildRelease() {
  const folder = join(ROOT, '.cache', `release-${RELEASE}`);
  if (!existsSync(join(folder, 'dist'))) {
    mkdirSync(folder, { recursive: true });
    execFileSync('tar', ['-x', '-C', folder], {
      input: execFileSync('git', ['archive', RELEASE], { cwd: ROOT, maxBuffer: 1 << 28 }),
    });
    if (!existsSync(join(folder, 'node_modules')))
      symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
    execFileSync('npx', ['tsc'], { cwd: folder, stdio: 'inherit' });
  }
  return folder;
}
