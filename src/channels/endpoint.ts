import { ServiceError, type ServiceErrorKind } from '../model/errors.js';
import { hashOf } from '../model/marker.js';
import type { ServiceContext } from '../model/service.js';
import { pace } from '../services/pacing.js';
import { type CommonChannelOptions, channelName } from './descriptor.js';

const ATTEMPTS = 3;
const THROTTLED_ATTEMPTS = 5;
const BACKOFF_MS = 1000;
/** A digest that would have to wait longer is left to the next run. */
const LONGEST_WAIT_MS = 60_000;

/** Failures that come before a single byte of the request is sent. */
const NEVER_SENT =
  /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|SSL|TLS|VERIFY/;

export interface ChannelReply {
  status: number;
  headers: Headers;
  text: string;
  json: unknown;
}

/** Why a service refused a request. Only `code` is quoted, since a reply's prose may repeat the secret URL. */
export interface Refusal {
  kind?: ServiceErrorKind | undefined;
  code?: string | undefined;
  advice?: string | undefined;
  waitMs?: number | undefined;
}

export interface Address {
  url: URL;
  headers: Readonly<Record<string, string>>;
  /** The environment variable that the secret came from. */
  variable: string;
}

export interface EndpointRules {
  /** The service's published limit for one channel. */
  rate: { limit: number; windowMs: number };
  /** Whether the receiver can tell a repeat from a new digest, so that a request of unknown fate may be sent again. */
  dropsRepeats?: boolean;
  /** What a reply says beyond its status. Anything but null makes even a 200 a failure. */
  refusalOf?(reply: ChannelReply): Refusal | null;
}

type AttemptResult =
  { reply: ChannelReply } | { kind: ServiceErrorKind; what: string; waitMs?: number; mayHaveLanded?: boolean };

class ChannelError extends ServiceError {
  readonly #mayHaveLanded: boolean;

  constructor(kind: ServiceErrorKind, message: string, mayHaveLanded: boolean, retryAt?: number) {
    super(kind, message, { retryAt });
    this.#mayHaveLanded = mayHaveLanded;
  }

  override get mayHaveLanded(): boolean {
    return this.#mayHaveLanded;
  }
}

function kindOf(status: number): ServiceErrorKind {
  if (status === 429) return 'throttled';
  if (status === 401 || status === 403) return 'auth';
  if (status === 404 || status === 410) return 'not-found';
  return status >= 500 || status === 408 ? 'transient' : 'permanent';
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `Retry-After` is a number of seconds or a date. */
function retryAfter(headers: Headers, now: number): number | undefined {
  const text = headers.get('retry-after') ?? '';
  const wait = /^[\d.]+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - now;
  return wait > 0 ? wait : undefined;
}

/** Only the error's code is used: its message may hold the URL. */
function codeOf(error: unknown): string | null {
  const cause = error instanceof Error ? error.cause : null;
  return cause instanceof Error && 'code' in cause && typeof cause.code === 'string' ? cause.code : null;
}

/** One channel's address, with its pacing, time-out and retries. No error or log line of it holds a secret. */
export class Endpoint {
  readonly #options: CommonChannelOptions;
  readonly #address: Address;
  readonly #rules: EndpointRules;
  readonly #context: ServiceContext;

  constructor(options: CommonChannelOptions, address: Address, rules: EndpointRules, context: ServiceContext) {
    this.#options = options;
    this.#address = address;
    this.#rules = rules;
    this.#context = context;
  }

  /** `sign` is asked at each attempt, since a signature holds the time. */
  async post(body: string, sign?: () => Record<string, string>): Promise<ChannelReply> {
    const { clock, rateLimiter, logger } = this.#context;
    const { type } = this.#options;
    const name = channelName(this.#options);
    const credential = `${type}-${hashOf(JSON.stringify(this.#address))}`;
    const tries = { failed: 0, throttled: 0 };
    for (;;) {
      await pace(this.#context, `Channel ${name}`, credential, [{ budget: 'messages', cost: 1, ...this.#rules.rate }]);
      const outcome = await this.#attempt({ method: 'POST', body }, sign?.());
      if ('reply' in outcome) return outcome.reply;

      const { kind, what, mayHaveLanded = false } = outcome;
      const isThrottled = kind === 'throttled';
      const count = isThrottled ? ++tries.throttled : ++tries.failed;
      const waitMs = Math.ceil(outcome.waitMs ?? BACKOFF_MS * 2 ** (count - 1));
      const retryAt = isThrottled ? clock.now() + waitMs : undefined;
      if (retryAt !== undefined) await rateLimiter.hold(credential, retryAt);
      const isWorthRepeating = isThrottled ? count < THROTTLED_ATTEMPTS : kind === 'transient' && count < ATTEMPTS;
      if (!isWorthRepeating || mayHaveLanded || waitMs > LONGEST_WAIT_MS) {
        throw new ChannelError(kind, `Channel ${name} ${what}`, mayHaveLanded, retryAt);
      }
      logger.warn({ channel: name, waitMs }, `Channel ${name} ${what} Trying again.`);
      await clock.sleep(waitMs);
    }
  }

  /** One request that posts nothing, and is not repeated. */
  async probe(method: 'GET' | 'POST'): Promise<{ reply: ChannelReply } | { failure: string }> {
    const outcome = await this.#attempt({ method });
    return 'reply' in outcome ? outcome : { failure: `It ${outcome.what}` };
  }

  async #attempt(
    request: { method: string; body?: string },
    headers: Record<string, string> = {},
  ): Promise<AttemptResult> {
    const signal = AbortSignal.timeout(Math.ceil(this.#options.timeoutSeconds * 1000));
    const outcome = await fetch(this.#address.url, {
      ...request,
      headers: {
        'content-type': 'application/json; charset=utf-8',
        'user-agent': 'debtsync',
        ...this.#address.headers,
        ...headers,
      },
      // Following one would turn the POST into a GET, whose 200 would pass for a delivery.
      redirect: 'manual',
      signal,
    }).then(
      (response) => this.#read(response),
      (error: unknown) => this.#unanswered(signal.aborted, codeOf(error)),
    );
    const counted = 'reply' in outcome ? 'ok' : outcome.kind === 'throttled' ? 'throttled' : 'failed';
    this.#context.countRequest(this.#options.type, counted);
    return outcome;
  }

  async #read(response: Response): Promise<AttemptResult> {
    const { status, headers, ok } = response;
    const text = await response.text().catch(() => '');
    const reply = { status, headers, text, json: parseJson(text) };
    const refusal = this.#rules.refusalOf?.(reply) ?? (ok ? null : {});
    if (!refusal) return { reply };

    const kind = refusal.kind ?? kindOf(status);
    const code = /^\w{1,50}$/.test(refusal.code ?? '') ? ` (${refusal.code})` : '';
    const isMisaddressed = kind === 'auth' || kind === 'not-found' || (status >= 300 && status < 400);
    const advice =
      refusal.advice ?? (isMisaddressed ? `Check that ${this.#address.variable} is right and still valid.` : '');
    return {
      kind,
      what: `answered HTTP ${status}${code}. ${advice}`.trim(),
      waitMs: refusal.waitMs ?? retryAfter(headers, this.#context.clock.now()),
      // A gateway that gave up waiting does not know what the service behind it did.
      mayHaveLanded: kind === 'transient' && (ok || status === 504) && !this.#rules.dropsRepeats,
    };
  }

  #unanswered(timedOut: boolean, code: string | null): AttemptResult {
    if (!timedOut && (code === null || NEVER_SENT.test(code))) {
      const advice = `Check the network, and the address in ${this.#address.variable}.`;
      return { kind: 'transient', what: `could not be reached${code ? ` (${code})` : ''}. ${advice}` };
    }
    const what = timedOut
      ? `gave no answer in ${this.#options.timeoutSeconds} s.`
      : `dropped the connection (${code}).`;
    return { kind: 'transient', what, mayHaveLanded: !this.#rules.dropsRepeats };
  }
}
