import { setImmediate } from 'node:timers/promises';
import { ServiceError } from '../../model/errors.js';
import type { Clock } from '../../model/service.js';
import { GitHubError, type GitHubReply } from './failures.js';

/** A refusal may have been a passing fault, so full batches are tried again after this long. */
const SHRUNK_FOR_MS = 30 * 60_000;
const TOO_LARGE = ['MAX_NODE_LIMIT_EXCEEDED', '413'];
const STRING_OR_VARIABLE = /"(?:[^"\\]|\\.)*"|\$(\w+)/g;

/** A query that can share a request with others of the same text. */
export interface QueryPart {
  name: string;
  /** The GraphQL type of each variable. */
  parameters: Readonly<Record<string, string>>;
  /** The top-level fields, by the key that each has in the answer. */
  fields: Readonly<Record<string, string>>;
  variables: Readonly<Record<string, unknown>>;
  /** How much of one request it fills, within GitHub's limits on nodes and time. 1 is all of it. */
  share: number;
  /** About what GitHub charges for it: a hundredth for each connection that it opens. */
  points: number;
}

export interface GraphRequest {
  document: string;
  variables: Readonly<Record<string, unknown>>;
  points: number;
}

/** Sends one request when its turn comes. It is made only then, so that parts which arrive meanwhile can join it. */
export type SendInTurn = (make: () => GraphRequest) => Promise<GitHubReply>;

interface Waiting {
  part: QueryPart;
  resolve: (reply: GitHubReply) => void;
  reject: (error: unknown) => void;
}

const prefixOf = (index: number, count: number): string => (count === 1 ? '' : `r${index}_`);

function requestOf(batch: readonly Waiting[]): GraphRequest {
  const [declared, selected, variables]: [string[], string[], Record<string, unknown>] = [[], [], {}];
  for (const [index, { part }] of batch.entries()) {
    const prefix = prefixOf(index, batch.length);
    for (const [name, type] of Object.entries(part.parameters)) {
      declared.push(`$${prefix}${name}: ${type}`);
      variables[prefix + name] = part.variables[name];
    }
    for (const [key, field] of Object.entries(part.fields)) {
      const own = field.replace(STRING_OR_VARIABLE, (all, name?: string) => (name ? `$${prefix}${name}` : all));
      selected.push(`${prefix}${key}: ${own}`);
    }
  }
  return {
    document: `query ${batch[0]?.part.name}(${declared.join(', ')}) { ${selected.join('\n')} }`,
    variables,
    points: batch.reduce((sum, { part }) => sum + part.points, 0),
  };
}

/** The reply that the part would have had alone. An error that names no part is every part's. */
function replyTo({ fields }: QueryPart, prefix: string, { data, errors }: GitHubReply): GitHubReply {
  const all = new Map(Object.entries(data ?? {}));
  return {
    data: data && Object.fromEntries(Object.keys(fields).map((key) => [key, all.get(prefix + key)])),
    errors: errors.flatMap(({ raw, error }) => {
      const [first, ...rest] = raw.path ?? [];
      if (typeof first !== 'string' || !/^r\d+_/.test(first)) return { raw, error };
      return first.startsWith(prefix) ? { raw: { ...raw, path: [first.slice(prefix.length), ...rest] }, error } : [];
    }),
  };
}

/** A request that runs past ten seconds looks like any other failure of the server. */
const mayBeTooLarge = (error: unknown): boolean =>
  (error instanceof ServiceError && error.kind === 'transient') ||
  (error instanceof GitHubError && TOO_LARGE.includes(error.code ?? ''));

/**
 * Gathers parts of one text into aliased requests. A batch leaves when it is full, or else when no other is under way.
 * So a part that is alone waits for nothing, and parts that trickle in still travel together.
 */
export class QueryBatcher {
  readonly #send: SendInTurn;
  readonly #clock: Clock;
  #waiting: Waiting[] = [];
  #underWay = 0;
  /** A request is waiting for its turn, and has not taken its parts yet. */
  #isGathering = false;
  #shrunk = { room: 1, until: 0 };

  constructor(send: SendInTurn, clock: Clock) {
    this.#send = send;
    this.#clock = clock;
  }

  ask(part: QueryPart): Promise<GitHubReply> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ part, resolve, reject });
      this.#startIfDue();
    });
  }

  get #room(): number {
    return this.#clock.now() < this.#shrunk.until ? this.#shrunk.room : 1;
  }

  #startIfDue(): void {
    if (this.#isGathering || this.#waiting.length === 0) return;
    if (this.#underWay > 0 && shareOf(this.#waiting) < this.#room) return;
    this.#isGathering = true;
    this.#underWay++;
    void this.#sendNext().finally(() => {
      this.#underWay--;
      this.#startIfDue();
    });
  }

  async #sendNext(): Promise<void> {
    await setImmediate();
    let batch: Waiting[] | undefined;
    try {
      const reply = await this.#send(() => requestOf((batch = this.#take())));
      const refusal = reply.errors.find(({ error }) => mayBeTooLarge(error));
      if (!batch || (refusal && this.#shrink(batch))) return;
      for (const [index, { part, resolve }] of batch.entries()) {
        resolve(batch.length === 1 ? reply : replyTo(part, prefixOf(index, batch.length), reply));
      }
    } catch (error) {
      batch ??= this.#take();
      if (!(mayBeTooLarge(error) && this.#shrink(batch))) for (const { reject } of batch) reject(error);
    }
  }

  /** As many as fit, and at least one. */
  #take(): Waiting[] {
    // The margin lets a hundred hundredths fit.
    let room = this.#room + 1e-9;
    const over = this.#waiting.findIndex(({ part }) => (room -= part.share) < 0);
    const batch = this.#waiting.splice(0, over === -1 ? this.#waiting.length : Math.max(1, over));
    this.#isGathering = false;
    this.#startIfDue();
    return batch;
  }

  /** Puts the parts back, to go in requests of half the size. False for a single part, which cannot shrink. */
  #shrink(batch: readonly Waiting[]): boolean {
    if (batch.length === 1) return false;
    this.#shrunk = { room: Math.min(this.#room, shareOf(batch) / 2), until: this.#clock.now() + SHRUNK_FOR_MS };
    this.#waiting = [...batch, ...this.#waiting];
    return true;
  }
}

const shareOf = (parts: readonly Waiting[]): number => parts.reduce((sum, { part }) => sum + part.share, 0);
