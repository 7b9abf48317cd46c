import { z } from 'zod';

const seconds = (fallback: number) => z.number().positive().max(86_400).default(fallback);

const serverOptions = z.strictObject({
  host: z.string().min(1).default('127.0.0.1').describe('The address to listen on. Only /report has a password.'),
  port: z.int().min(0).max(65_535).default(9464).describe('The port to listen on; 0 takes any free one.'),
});

const reportOptions = z.strictObject({
  out: z
    .string()
    .regex(/\.html?$/i, 'Give a path that ends in .html.')
    .optional()
    .describe('Where to write the HTML report after each run, relative to this file.'),
  passwordEnv: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, 'Give the name of an environment variable, not the password itself.')
    .optional()
    .describe('The environment variable that holds a password. With it, the worker serves the report at /report.'),
  url: z
    .url({ protocol: /^https?$/, error: 'Give an http or https address.' })
    .max(300)
    .optional()
    .describe('Where people can open the report. Digests link to it.'),
});

const jobOptions = z.strictObject({
  attempts: z.int().min(1).max(10).default(4).describe('How often a job is tried while a service keeps failing.'),
  backoffSeconds: seconds(1).describe('The wait after the first failed attempt. It doubles after each further one.'),
  throttleRetries: z
    .int()
    .min(1)
    .max(1000)
    .default(10)
    .describe('How often in a row a run waits for a rate limit, with nothing getting through, before it gives up.'),
  leaseSeconds: seconds(30).describe('How long a process that has died keeps hold of its projects and jobs.'),
  busyWaitSeconds: seconds(45).describe('How long a run waits for a project that another run holds, or for Redis.'),
  listingLagSeconds: seconds(30).describe("How long a new issue may stay out of the tracker's listings."),
  reportAfterSeconds: seconds(600).describe('How long the digest waits for changes that are still being applied.'),
});

export const runtimeOptions = z.strictObject({
  concurrency: z.int().min(1).max(64).default(8).describe('How many projects each process reads and plans at once.'),
  watchSeconds: z
    .number()
    .min(1)
    .max(86_400)
    .optional()
    .describe('How often the worker looks for changes between scheduled runs, and syncs them. By default it does not.'),
  report: reportOptions.prefault({}).describe('How runs publish the HTML report.'),
  server: serverOptions.prefault({}).describe('Where the worker serves /healthz, /readyz and /metrics.'),
  heartbeatUrlEnv: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, 'Give the name of an environment variable, not the URL itself.')
    .optional()
    .describe('The environment variable that holds a URL, which the worker requests after each complete run.'),
  history: z
    .strictObject({
      days: z.number().positive().default(90).describe('How long a change is kept, and so can be undone.'),
      megabytes: z.number().positive().default(50).describe('Past this size, the oldest runs are dropped sooner.'),
    })
    .prefault({})
    .describe('Bounds on the change log.'),
  jobs: jobOptions.prefault({}).describe('Retries and time limits of jobs.'),
});
export type RuntimeOptions = z.infer<typeof runtimeOptions>;
