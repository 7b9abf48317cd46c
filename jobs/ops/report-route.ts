import { createHash, timingSafeEqual } from 'node:crypto';
import type { Config } from '../../src/config/config.js';
import { InputError } from '../../src/model/errors.js';
import type { Ledger } from '../../src/model/ledger.js';
import type { Environment } from '../../src/model/service.js';
import { SnapshotStore } from '../../src/state/snapshot-store.js';
import type { WorkerHealth } from './server.js';

const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();

const PRIVATE = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff', 'x-frame-options': 'DENY' };

/** `/report`, behind HTTP Basic authentication with any user name. Null unless `report.passwordEnv` is set. */
export async function openReportRoute(
  config: Config,
  env: Environment,
  ledger: Ledger,
): Promise<WorkerHealth['report']> {
  const variable = config.runtime.report.passwordEnv;
  if (variable === undefined) return null;
  const password = env[variable]?.trim();
  if (!password) {
    throw new InputError(`${variable} is not set. Set it to the report's password, or take out report.passwordEnv.`);
  }
  const { storedPageCache } = await import('../../src/sync/report/publish.js');
  const currentPage = storedPageCache(config, new SnapshotStore(ledger));

  return async (authorization = '') => {
    const credentials = Buffer.from(/^Basic +(\S+)$/i.exec(authorization)?.[1] ?? '', 'base64').toString();
    const given = /^[^:]*:(.*)$/s.exec(credentials)?.[1] ?? '';
    if (!timingSafeEqual(digestOf(given), digestOf(password))) {
      const headers = { ...PRIVATE, 'www-authenticate': 'Basic realm="debtsync report", charset="UTF-8"' };
      return { status: 401, text: 'The report needs its password. Any user name will do.\n', headers };
    }
    const page = await currentPage();
    if (page === null)
      return { status: 503, text: 'There is no report until the first run has ended.\n', headers: PRIVATE };
    return { status: 200, text: page, headers: { ...PRIVATE, 'content-type': 'text/html; charset=utf-8' } };
  };
}
