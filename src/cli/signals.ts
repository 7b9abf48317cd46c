import { EXIT } from './flags.js';

/** Aborted by the first SIGTERM or SIGINT, so that the job in hand can finish. A second one ends the process. */
export function stopSignal(onStop?: () => void): AbortSignal {
  const stop = new AbortController();
  for (const name of ['SIGTERM', 'SIGINT']) {
    process.on(name, () => {
      if (stop.signal.aborted) process.exit(EXIT.incomplete);
      stop.abort();
      onStop?.();
    });
  }
  return stop.signal;
}
