import type { Ledger } from '../src/model/ledger.js';
import type { ServiceContext } from '../src/model/service.js';
import type { RuntimeOptions } from './options.js';
import type { Leases } from './run/leases.js';
import type { Runner } from './run/runner.js';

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
  /** The connection to Redis, where there is one. `downForMs` is null while it is up. */
  link?: { readonly address: string; readonly downForMs: number | null };
  onClose?: () => Promise<void>;
}
