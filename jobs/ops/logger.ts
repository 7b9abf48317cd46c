import { AsyncLocalStorage } from 'node:async_hooks';
import { unescape } from 'node:querystring';
import { type DestinationStream, destination, pino, stdTimeFunctions } from 'pino';
import { InputError } from '../../src/model/errors.js';
import type { Environment, Logger } from '../../src/model/service.js';
import type { JobHandlers } from '../../src/sync/handlers.js';

const LEVELS = ['debug', 'info', 'warn', 'error'];
/** A shorter text would also match ordinary words, and the keys of the log's own JSON. */
const SHORTEST_SECRET = 8;

const currentRun = new AsyncLocalStorage<{ runId: string; project?: string }>();

/** Every option whose name ends in `Env` names a variable that holds a secret. */
function variablesIn(options: unknown): string[] {
  if (typeof options !== 'object' || options === null) return [];
  return Object.entries(options).flatMap(([key, value]: [string, unknown]) =>
    key.endsWith('Env') && typeof value === 'string' ? value : variablesIn(value),
  );
}

/** A URL may be quoted in part, and a key line by line. */
function formsOf(secret: string): string[] {
  if (!URL.canParse(secret)) return [secret, ...secret.split(/\r?\n|\\n/)];
  const { href, pathname, search, password } = new URL(secret);
  return [secret, href, pathname, search, password, unescape(password)];
}

/**
 * JSON lines. No code logs a secret on purpose; in case a library's error quotes one, each line is also searched for
 * those that `config` names.
 */
export function createLogger(config: unknown, env: Environment, stream?: DestinationStream): Logger {
  const level = env.LOG_LEVEL?.trim().toLowerCase() || 'info';
  if (!LEVELS.includes(level)) throw new InputError(`LOG_LEVEL must be one of ${LEVELS.join(', ')}.`);
  const secrets = [...new Set(['REDIS_URL', ...variablesIn(config)])]
    .flatMap((variable) => formsOf(env[variable]?.trim() ?? ''))
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .map((secret) => JSON.stringify(secret).slice(1, -1))
    .sort((a, b) => b.length - a.length);
  return pino(
    {
      level,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      mixin: () => ({ ...currentRun.getStore() }),
      // An error's other properties can hold a whole request, headers and all.
      serializers: { err: (error: unknown) => (error instanceof Error ? error.stack : String(error)) },
      hooks: { streamWrite: (line) => secrets.reduce((text, secret) => text.replaceAll(secret, '[secret]'), line) },
    },
    stream ?? destination({ fd: 2, sync: true }),
  );
}

/** Whatever a job logs, however deep in an adapter, then carries its run's id. */
export function withRunIds(handlers: JobHandlers): JobHandlers {
  return {
    ...handlers,
    plan: (run, project, following) =>
      currentRun.run({ runId: run.id, project: project.name }, () => handlers.plan(run, project, following)),
    apply: (run, batch) => currentRun.run({ runId: run.id }, () => handlers.apply(run, batch)),
    report: (run, result) => currentRun.run({ runId: run.id }, () => handlers.report(run, result)),
  };
}
