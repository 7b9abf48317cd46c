const DAY_MS = 86_400_000;

export const FAILED_JOBS_KEPT = { count: 100, ms: 14 * DAY_MS };
export const RUNS_KEPT = 20;
/** Of a project that no run has met for this long. */
export const STANDING_KEPT_MS = 120 * DAY_MS;
