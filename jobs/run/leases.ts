export interface Lease {
  /** Unique to this taking of the lease. */
  readonly holder: string;
  release(): Promise<void>;
}

/** Named locks that are renewed while they are held, and lapse when their process dies. */
export interface Leases {
  /** Null while someone else has it. */
  take(name: string): Promise<Lease | null>;
  /** Runs the task and keeps the lease alive meanwhile. Null, with nothing run, if `holder` no longer has it. */
  under<T>(name: string, holder: string, task: () => Promise<T>): Promise<T | null>;
}

export const projectLease = (projectId: string): string => `project/${projectId}`;
