import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../support/cli.js';

const linesOf = (name) =>
  readFileSync(join(ROOT, name), 'utf8')
    .replaceAll('\\\n', '')
    .split('\n')
    .filter((line) => line.trim() !== '' && !line.startsWith('#'));

/** `.dockerignore` ignores everything, and then lets these in. */
export function buildContext() {
  const [first, ...exceptions] = linesOf('.dockerignore');
  if (first !== '*' || exceptions.some((line) => !/^![\w.-]+$/.test(line)))
    throw new Error('Teach the replay this .dockerignore.');
  return exceptions.map((line) => line.slice(1));
}

/** npm installs from the cache that installing the project filled, so the replay reaches no registry. */
function hostEnvironment() {
  const isScriptsOwn = /^(?:NODE_ENV|npm_(?:package|lifecycle)_.*|npm_config_(?:local_prefix|allow_scripts))$/;
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isScriptsOwn.test(name))),
    npm_config_offline: 'true',
  };
}

/** Carries out the Dockerfile with a folder for each stage and this machine's Node, and returns the last stage. */
export async function replayDockerfile(folder) {
  const stages = [];
  for (const line of linesOf('Dockerfile')) {
    const [instruction, ...words] = line.trim().split(/\s+/);
    if (instruction === 'FROM')
      stages.push({ name: words[2], root: join(folder, `stage-${stages.length}`), workdir: '/', env: {} });
    const stage = stages.at(-1);
    const inside = (path) => join(stage.root, posix.resolve(stage.workdir, path));

    if (instruction === 'WORKDIR') {
      stage.workdir = posix.resolve(stage.workdir, words[0]);
      mkdirSync(inside('.'), { recursive: true });
    } else if (instruction === 'COPY') {
      const from = words[0].startsWith('--from=') && words.shift().slice('--from='.length);
      const target = words.pop();
      for (const name of words) {
        if (!from && !buildContext().includes(name)) throw new Error(`.dockerignore leaves out ${name}.`);
        const source = join(from ? stages.find((each) => each.name === from).root : ROOT, name);
        const isInto = target.endsWith('/') && statSync(source).isFile();
        cpSync(source, inside(isInto ? target + basename(name) : target), { recursive: true, verbatimSymlinks: true });
      }
    } else if (instruction === 'RUN') {
      // Only root can give a file away.
      if (words[0] === 'chown') continue;
      await promisify(execFile)('sh', ['-c', words.join(' ')], {
        cwd: inside('.'),
        env: { ...hostEnvironment(), ...stage.env },
      });
    } else if (instruction === 'ENV') {
      Object.assign(stage.env, Object.fromEntries(words.map((word) => word.split('='))));
    } else if (['ENTRYPOINT', 'CMD', 'HEALTHCHECK'].includes(instruction)) {
      stage[instruction] = JSON.parse(line.slice(line.indexOf('['))).map((word) =>
        word.startsWith('/') ? inside(word) : word,
      );
    } else if (instruction === 'USER') {
      stage.user = words[0];
    } else if (instruction !== 'FROM') {
      throw new Error(`Teach the replay ${instruction}.`);
    }
  }
  return stages.at(-1);
}
