import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { exitFor, startProgress, terminalStyle } from '../../src/cli/output.js';
import { showingWaits } from '../../src/cli/progress.js';

describe('colour', () => {
  it.each([
    [true, {}, true],
    [false, {}, false],
    [true, { NO_COLOR: '1' }, false],
    [true, { NO_COLOR: '' }, true],
    [true, { TERM: 'dumb' }, false],
    [false, { FORCE_COLOR: '1' }, true],
    [true, { FORCE_COLOR: '0' }, false],
    [true, { FORCE_COLOR: '1', NO_COLOR: '1' }, false],
  ])('with a terminal: %s, and %o, is %s', (isTTY, env, isColored) => {
    expect(terminalStyle({ isTTY }, env).red('a') !== 'a').toBe(isColored);
  });
});

describe('the exit code', () => {
  it.each([
    ['error', 'error', 1],
    ['warning', 'error', 0],
    ['warning', 'warning', 1],
    ['error', 'warning', 1],
    ['info', 'warning', 0],
    ['error', 'never', 0],
  ])('for a finding of %s with --fail-on %s is %i', (severity, failOn, code) => {
    expect(exitFor([{ severity }], failOn)).toBe(code);
  });
});

describe('progress', () => {
  beforeEach(() => {
    vi.useFakeTimers();
    vi.stubEnv('TERM', 'xterm');
  });
  afterEach(() => {
    vi.useRealTimers();
    vi.unstubAllEnvs();
  });

  function watch(stream) {
    const written = [];
    return { written, progress: startProgress('Syncing', { ...stream, write: (text) => written.push(text) }) };
  }

  it('says nothing of short work', () => {
    const { written, progress } = watch({ isTTY: true });
    vi.advanceTimersByTime(900);
    progress.stop();
    vi.advanceTimersByTime(60_000);
    expect(written).toEqual([]);
  });

  it('redraws one line that fits the terminal, and takes it away', () => {
    const { written, progress } = watch({ isTTY: true, columns: 30 });
    progress.update(12, 1500, 'waiting for the rate limit');
    vi.advanceTimersByTime(1000);
    progress.stop();
    expect(written).toEqual(['\r\u001b[2K⠋ Syncing 12/1,500, waiting…', '\r\u001b[2K']);
  });

  it('says why the count stands still while a rate limit is kept to', async () => {
    const { written, progress } = watch({ isTTY: false });
    const waits = [4000, 0];
    const rateLimiter = showingWaits({ take: async () => waits.shift() }, progress);
    expect(await rateLimiter.take('bot', [])).toBe(4000);
    progress.update(0, 3);
    vi.advanceTimersByTime(10_000);
    await rateLimiter.take('bot', []);
    vi.advanceTimersByTime(10_000);
    progress.stop();
    expect(written).toEqual(["Syncing 0/3, keeping to the tracker's rate limit (10 s)\n", 'Syncing 0/3 (20 s)\n']);
  });

  it('gives a log a plain line every ten seconds', () => {
    const { written, progress } = watch({ isTTY: false });
    vi.advanceTimersByTime(10_000);
    progress.update(3, 4);
    vi.advanceTimersByTime(15_000);
    progress.stop();
    expect(written).toEqual(['Syncing (10 s)\n', 'Syncing 3/4 (20 s)\n']);
  });
});
