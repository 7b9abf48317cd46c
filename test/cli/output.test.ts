import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { exitFor, terminalStyle } from '../../src/cli/output.js';
import { withProgress } from '../../src/cli/progress.js';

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
    let progress;
    const task = (given) => new Promise((finish) => (progress = { ...given, finish }));
    const done = withProgress('Syncing', task, { ...stream, write: (text) => written.push(text) });
    return { written, progress, stop: () => Promise.all([progress.finish(), done]) };
  }

  it('says nothing of short work', async () => {
    const { written, stop } = watch({ isTTY: true });
    vi.advanceTimersByTime(900);
    await stop();
    vi.advanceTimersByTime(60_000);
    expect(written).toEqual([]);
  });

  it('redraws one line that fits the terminal, and takes it away', async () => {
    const { written, progress, stop } = watch({ isTTY: true, columns: 30 });
    progress.onProgress(12, 1500, 'waiting for the rate limit');
    vi.advanceTimersByTime(1000);
    await stop();
    expect(written).toEqual(['\r\u001b[2K⠋ Syncing 12/1,500, waiting…', '\r\u001b[2K']);
  });

  it('says why the count stands still while a rate limit is kept to', async () => {
    const { written, progress, stop } = watch({ isTTY: false });
    progress.onRateLimit(true);
    progress.onProgress(0, 3);
    vi.advanceTimersByTime(10_000);
    progress.onRateLimit(false);
    vi.advanceTimersByTime(10_000);
    await stop();
    expect(written).toEqual(["Syncing 0/3, keeping to the tracker's rate limit (10 s)\n", 'Syncing 0/3 (20 s)\n']);
  });

  it('gives a log a plain line every ten seconds', async () => {
    const { written, progress, stop } = watch({ isTTY: false });
    vi.advanceTimersByTime(10_000);
    progress.onProgress(3, 4);
    vi.advanceTimersByTime(15_000);
    await stop();
    expect(written).toEqual(['Syncing (10 s)\n', 'Syncing 3/4 (20 s)\n']);
  });
});
