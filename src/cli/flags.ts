import type {
  CheckOptions,
  HistoryOptions,
  PlanOptions,
  PullOptions,
  Resolved,
  ScanOptions,
} from '../library/options.js';
import type { Severity } from '../model/finding.js';

/** The library's options, and the flags that only commands have. `program.ts` says which command takes which. */
export interface CommandInput
  extends Resolved<ScanOptions & CheckOptions & PlanOptions & PullOptions & HistoryOptions> {
  format?: string;
  failOn?: Exclude<Severity, 'info'> | 'never';
  out?: string;
  runNow?: boolean;
  answer?: string[];
  yes?: boolean;
}

export const EXIT = { done: 0, findings: 1, badInput: 2, incomplete: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** What each file of `commands/` exports as `run`. */
export type CommandHandler = (input: CommandInput) => Promise<ExitCode>;
