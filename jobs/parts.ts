import type { RuntimeOptions } from '../src/config/runtime-options.js';
import type { Ledger } from '../src/model/ledger.js';
import type { ServiceContext } from '../src/model/service.js';
import type { Leases } from './run/leases.js';
import type { Runner } from './run/runner.js';

/** The connection to Redis. Commands wait for it without limit, which suits a worker. */
export interface Link {
  readonly isUp: boolean;
  /** For whoever must come to an end: rejects once Redis has been away for this long. */
  unlessCutOff<T>(task: Promise<T>, patienceMs: number): Promise<T>;
}

/** What a `Runtime` is built from. */
export interface Parts {
  ledger: Ledger;
  context: ServiceContext;
  options: RuntimeOptions;
  /** By default they hold within this runtime only. */
  leases?: Leases;
  /** By default jobs run in this process. */
  runner?: Runner;
  /** `sync` plans, and neither applies nor reports. */
  readOnly?: boolean | undefined;
  link?: Link;
  onClose?: () => Promise<void>;
}
