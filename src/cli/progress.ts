import { figure } from '../model/words.js';
import { truncate } from '../reports/terminal/style.js';
import { clean } from '../reports/wording.js';

export interface Progress {
  /** `note` says what the work is waiting for. */
  onProgress: (done: number, total: number, note?: string | null) => void;
  /** A count that stands still for a rate limit would look like a hang. */
  onRateLimit: (isWaiting: boolean) => void;
  /** Takes the line away until it is next drawn. Call it before printing anything. */
  erase: () => void;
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
export async function withProgress<Result>(
  label: string,
  task: (progress: Progress) => Promise<Result>,
  stream: ProgressStream = process.stderr,
): Promise<Result> {
  const isLive = Boolean(stream.isTTY) && process.env.TERM !== 'dumb';
  const { quietMs, everyMs } = isLive ? LIVE : LOGGED;
  let text = label;
  let waitingFor = '';
  let isRateLimited = false;
  let ticks = 0;
  let drawn = false;

  const timer = setInterval(() => {
    const elapsedMs = ++ticks * everyMs;
    if (elapsedMs < quietMs) return;
    const reason = waitingFor || (isRateLimited ? "keeping to the tracker's rate limit" : '');
    const line = `${text}${reason && `, ${reason}`} (${Math.floor(elapsedMs / 1000)} s)`;
    // A line that wrapped could not be erased.
    const fitted = truncate(`${FRAMES[ticks % FRAMES.length]} ${line}`, (stream.columns || 80) - 1);
    stream.write(isLive ? ERASE_LINE + fitted : `${line}\n`);
    drawn = isLive;
  }, everyMs).unref();

  const erase = () => {
    if (drawn) stream.write(ERASE_LINE);
    drawn = false;
  };
  try {
    return await task({
      onProgress(done, total, note) {
        text = `${label}${total > 0 ? ` ${figure(done)}/${figure(total)}` : ''}`;
        waitingFor = clean(note ?? '');
      },
      onRateLimit(isWaiting) {
        isRateLimited = isWaiting;
      },
      erase,
    });
  } finally {
    clearInterval(timer);
    erase();
  }
}
