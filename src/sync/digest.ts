import { channelName } from '../channels/descriptor.js';
import type { ChannelOptions } from '../channels/registry.js';
import { openChannel } from '../channels/registry.js';
import { InputError, ServiceError } from '../model/errors.js';
import { groupBy } from '../model/group.js';
import type { Ledger } from '../model/ledger.js';
import { hashOf } from '../model/marker.js';
import type { People } from '../model/people.js';
import type { RunResult } from '../model/run.js';
import type { Environment, ServiceContext } from '../model/service.js';
import { listOf } from '../model/words.js';
import { composeDigest, withReportLink } from '../reports/digest/compose.js';
import type { ChannelFilters } from '../reports/digest/filters.js';
import { renderDigestText } from '../reports/digest/text.js';
import { DigestStore } from '../state/digest-store.js';

/** From the run's start. One throttled channel must not keep a run open. */
const MAX_THROTTLE_WAIT_MS = 30 * 60_000;

export interface DigestInput {
  result: RunResult;
  channels: readonly ChannelOptions[];
  people: People;
  ledger: Ledger;
  reportUrl?: string | undefined;
}

export interface SendDigestsInput extends DigestInput {
  runId: string;
  /** Epoch milliseconds. */
  startedAt: number;
  env: Environment;
  context: ServiceContext;
}

interface Recipient {
  name: string;
  options: ChannelOptions;
}

/** Two entries may share an address and differ in their filters. Each needs a memory of its own. */
function recipientsOf(channels: readonly ChannelOptions[]): Recipient[] {
  const names = channels.map(channelName);
  return channels.map((options, index) => {
    const name = channelName(options);
    const earlier = names.slice(0, index).filter((other) => other === name).length;
    return { name: earlier === 0 ? name : `${name} ${earlier + 1}`, options };
  });
}

async function sendTo({ name, options }: Recipient, store: DigestStore, input: SendDigestsInput): Promise<void> {
  const { runId, result, people, env, context } = input;
  const { clock, logger } = context;
  const delivery = store.delivery(name, runId);
  if (delivery === 'sent') return;
  if (delivery === 'sending') {
    throw new ServiceError('permanent', `Channel ${name} may have this run's digest already, so it is not sent again.`);
  }
  const { digest, ifSent, ifUnsent } = composeDigest(result, options, people, store.recall(name));
  if (!digest) {
    logger.debug({ runId, channel: name }, `No news for channel ${name}.`);
    return store.remember(name, clock.now(), ifSent);
  }
  await store.remember(name, clock.now(), ifUnsent, { id: runId, delivery: 'sending' });
  try {
    await openChannel(options, env, context).send(withReportLink(digest, input.reportUrl), hashOf(`${runId}\n${name}`));
  } catch (error) {
    const mayHaveLanded = error instanceof ServiceError && error.mayHaveLanded;
    if (!mayHaveLanded) await store.remember(name, clock.now(), {}, { id: runId, delivery: null });
    throw error instanceof InputError ? new ServiceError('auth', `Channel ${name}: ${error.message}`) : error;
  }
  await store.remember(name, clock.now(), ifSent, { id: runId, delivery: 'sent' });
  logger.info({ runId, channel: name }, `Told channel ${name}: ${digest.headline}.`);
}

/**
 * Sends each channel its digest, at most once for the run, and returns the failures. A channel's memory moves only
 * when it is known to have been told, so whatever it missed is still news for the next run.
 */
export async function sendDigests(input: SendDigestsInput): Promise<ServiceError[]> {
  if (input.channels.length === 0) return [];
  const store = await DigestStore.open(input.ledger);
  await store.prune(input.context.clock.now());
  const outcomes = await Promise.allSettled(recipientsOf(input.channels).map((each) => sendTo(each, store, input)));
  return outcomes.flatMap((outcome) => {
    if (outcome.status === 'fulfilled') return [];
    // Anything else is the ledger's failure or our own, and fails the job once every channel has had its turn.
    if (!(outcome.reason instanceof ServiceError)) throw outcome.reason;
    const { kind, retryAt, message } = outcome.reason;
    const isTooLate = kind === 'throttled' && (retryAt ?? 0) > input.startedAt + MAX_THROTTLE_WAIT_MS;
    return isTooLate ? new ServiceError('permanent', `${message} Its news is left to the next run.`) : outcome.reason;
  });
}

/** The channels that have this run's digest. The ledger knows, whichever process took the report job. */
export async function channelsTold(runId: string, channels: readonly ChannelOptions[], ledger: Ledger) {
  const store = await DigestStore.open(ledger);
  return recipientsOf(channels).flatMap(({ name }) => (store.delivery(name, runId) === 'sent' ? name : []));
}

/** What `sync` would send once the planned changes are made. It writes nothing and needs no secret. */
export async function previewDigests({ result, channels, people, ledger, reportUrl }: DigestInput): Promise<string> {
  const projects = result.projects.map((project) => ({
    ...project,
    changes: project.changes.map((change) =>
      change.outcome === 'planned' ? { ...change, outcome: 'applied' as const } : change,
    ),
  }));
  const store = await DigestStore.open(ledger);
  const preview = (name: string, filters: ChannelFilters) => {
    const { digest } = composeDigest({ ...result, projects }, filters, people, store.recall(name));
    return digest
      ? `would be sent:\n\n${renderDigestText(withReportLink(digest, reportUrl))}\n`
      : 'would be sent nothing: there is no news.\n';
  };
  if (channels.length === 0) return `No channel is configured. A new one ${preview('', { remindEveryDays: 7 })}`;
  const alike = groupBy(recipientsOf(channels), ({ name, options }) => preview(name, options));
  return [...alike]
    .map(([text, group]) => {
      const names = group.map(({ name }) => name);
      return `${names.length > 1 ? 'Channels' : 'Channel'} ${listOf(names, names.length)} ${text}`;
    })
    .join('\n');
}
