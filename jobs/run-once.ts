import { messageOf, type ServiceError } from '../src/model/errors.js';
import type { RunResult } from '../src/model/run.js';
import type { RateLimiter } from '../src/model/service.js';
import { createHandlers, type HandlerDeps } from '../src/sync/create-handlers.js';
import { requireChannels } from '../src/sync/credentials.js';
import { channelsTold, previewDigests } from '../src/sync/digest.js';
import type { JobHandlers } from '../src/sync/handlers.js';
import { isOutage, OutageAlert } from '../src/sync/outage-alert.js';
import { withSnapshots } from '../src/sync/report/snapshots.js';
import { withKeptCloses, withWatchedCloses } from '../src/sync/watch/closes.js';
import { localContext, type ManualRunRequest } from './runtime.js';
import { type Session, type SessionRequest, withSession } from './session.js';

export interface RunOnceRequest
  extends Omit<SessionRequest, 'dryRun'>,
    Pick<ManualRunRequest, 'today' | 'undoes' | 'isWatch' | 'signal' | 'onProgress'> {
  /** A client sleeps through short rate limits in silence. This says when one begins and ends. */
  onRateLimit?: ((isWaiting: boolean) => void) | undefined;
  /** For another kind of plan. Handlers that plan differently need a `scope` of their own. */
  handlers?: ((deps: HandlerDeps) => JobHandlers) | undefined;
}

function runIn({ selection, runtime, deps }: Session, request: RunOnceRequest & Pick<ManualRunRequest, 'onEnd'>) {
  const limiter = deps.context.rateLimiter;
  const rateLimiter: RateLimiter = {
    async take(credential, charges) {
      const wait = await limiter.take(credential, charges);
      request.onRateLimit?.(wait > 0);
      return wait;
    },
    hold: (credential, until) => limiter.hold(credential, until),
  };
  const limited = { ...deps, context: { ...deps.context, rateLimiter } };
  const handlers = request.handlers?.(limited) ?? withWatchedCloses(withSnapshots(createHandlers(limited), deps), deps);
  const entries = selection.entries.map(({ name }) => name);
  return runtime.sync(handlers, { ...request, entries, projects: selection.names });
}

/** What `sync` would do. It writes nothing. */
export function planOnce(
  request: RunOnceRequest & { previewDigest?: boolean | undefined },
): Promise<{ result: RunResult; digestPreview: string | null }> {
  return withSession({ ...request, dryRun: true }, async (session) => {
    const { result } = await runIn(session, request);
    if (!request.previewDigest) return { result, digestPreview: null };
    const { channels, people, runtime } = request.config;
    const { ledger, context } = session.deps;
    return {
      result,
      digestPreview: await previewDigests({
        result: (await withKeptCloses(ledger, result, context.clock.now())).result,
        channels,
        people,
        reportUrl: runtime.report.url,
        ledger,
      }),
    };
  });
}

/** One `sync`. When it cannot send its digest, the channels are told why by a way that needs no ledger. */
export async function syncOnce(
  request: RunOnceRequest,
): Promise<{ runId: string; result: RunResult; failures: ServiceError[]; channelsTold: string[] }> {
  const { config, env } = request;
  const services = { env, context: localContext(request) };
  /** Undefined until the run shows whether it can report. */
  let outage: string | null | undefined;
  const onEnd: ManualRunRequest['onEnd'] = ({ reportFailure, isStopped }) => {
    if (!isStopped) outage = reportFailure;
  };
  try {
    return await withSession(request, async (session) => {
      requireChannels(config, services);
      const synced = await runIn(session, { ...request, onEnd });
      const canAsk = !outage && config.channels.length > 0;
      return {
        ...synced,
        channelsTold: canAsk ? await channelsTold(synced.runId, config.channels, session.deps.ledger) : [],
      };
    });
  } catch (error) {
    if (isOutage(error)) outage = messageOf(error);
    throw error;
  } finally {
    const alert = new OutageAlert(config, services, request.projects);
    if (outage !== undefined) await (outage === null ? alert.clear() : alert.raise(outage));
  }
}
