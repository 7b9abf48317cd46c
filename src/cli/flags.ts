import type { Day } from '../model/day.js';
import type { Severity } from '../model/finding.js';

/** Every flag, as commander hands it over. `program.ts` says which command takes which. */
export interface Flags {
  config?: string;
  project?: string;
  format?: string;
  today?: Day;
  failOn?: Exclude<Severity, 'info'> | 'never';
  explain?: boolean;
  base?: string;
  out?: string;
  item?: string;
  dryRun?: boolean;
  digest?: boolean;
  runNow?: boolean;
  prefer?: 'doc';
  allowCreates?: number;
  allowCloses?: number;
  allowLostDocuments?: boolean;
  allowStale?: boolean;
  allowPublic?: boolean;
  allowSameTitle?: boolean;
  recreate?: boolean;
  renamedFrom?: string;
}

export const EXIT = { done: 0, findings: 1, badInput: 2, incomplete: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** What each file of `commands/` exports as `run`. */
export type CommandHandler = (flags: Flags, paths: string[]) => Promise<ExitCode>;
