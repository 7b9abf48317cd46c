import type { RateLimiter } from '../model/service.js';
import { figure } from '../model/words.js';
import { truncate } from '../reports/terminal/style.js';
import { clean } from '../reports/wording.js';

export interface Progress {
  /** `note` says what the work is waiting for. */
  update(done: number, total: number, note?: string | null): void;
  /** Says, until it is called with false, that the work is held to a rate limit. An update's own note comes first. */
  pace(isWaiting: boolean): void;
  /** Takes the line away. Call it before printing anything. */
  stop(): void;
}

export interface ProgressStream {
  isTTY?: boolean;
  columns?: number;
  write(text: string): unknown;
}

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const ERASE_LINE = '\r\x1b[2K';

const LIVE = { quietMs: 1000, everyMs: 100 };
const LOGGED = { quietMs: 10_000, everyMs: 10_000 };

/** One line redrawn in a terminal, an occasional line in a log, and nothing at all for short work. */
export function startProgress(label: string, stream: ProgressStream = process.stderr): Progress {
  const isLive = Boolean(stream.isTTY) && process.env.TERM !== 'dumb';
  const { quietMs, everyMs } = isLive ? LIVE : LOGGED;
  let text = label;
  let waitingFor = '';
  let isPaced = false;
  let ticks = 0;
  let drawn = false;

  const timer = setInterval(() => {
    const elapsedMs = ++ticks * everyMs;
    if (elapsedMs < quietMs) return;
    const reason = waitingFor || (isPaced ? "keeping to the tracker's rate limit" : '');
    const line = `${text}${reason && `, ${reason}`} (${Math.floor(elapsedMs / 1000)} s)`;
    // A line that wrapped could not be erased.
    const fitted = truncate(`${FRAMES[ticks % FRAMES.length]} ${line}`, (stream.columns || 80) - 1);
    stream.write(isLive ? ERASE_LINE + fitted : `${line}\n`);
    drawn = isLive;
  }, everyMs).unref();

  return {
    update(done, total, note) {
      text = `${label}${total > 0 ? ` ${figure(done)}/${figure(total)}` : ''}`;
      waitingFor = clean(note ?? '');
    },
    pace(isWaiting) {
      isPaced = isWaiting;
    },
    stop() {
      clearInterval(timer);
      if (drawn) stream.write(ERASE_LINE);
      drawn = false;
    },
  };
}

/** A client sleeps through short waits without a word, and a count that stands still looks like a hang. */
export const showingWaits = (rateLimiter: RateLimiter, progress: Progress): RateLimiter => ({
  async take(credential, charges) {
    const wait = await rateLimiter.take(credential, charges);
    progress.pace(wait > 0);
    return wait;
  },
  hold: (credential, until) => rateLimiter.hold(credential, until),
});
