import type { Config } from '../config/config.js';
import { loadConfig } from '../config/load.js';
import type { Environment } from '../model/service.js';
import { SnapshotStore } from '../state/snapshot-store.js';
import { gatherReport } from '../sync/report/gather.js';
import type { Workspace } from '../sync/workspace.js';
import type { ReportOptions, Resolved } from './options.js';

async function storedHistories({ stateDir, runtime: options }: Config, env: Environment, names: string[]) {
  const { openRuntime } = await import('../../jobs/runtime.js');
  const runtime = await openRuntime({ env, stateDir, options, readOnly: true });
  try {
    return await runtime.unlessRedisFails(new SnapshotStore(runtime.ledger).histories.read(names), 0);
  } finally {
    await runtime.close();
  }
}

export function reportOn(workspace: Workspace, options: Resolved<ReportOptions>, { withHistory = true } = {}) {
  const { env, today, project } = options;
  const { config: loaded } = workspace;
  const readSnapshots = loaded ? (names: string[]) => storedHistories(loaded, env, names) : undefined;
  return gatherReport(workspace, { ...options, withHistory, readSnapshots }, async ({ name, organization }) => {
    // Most reports ask no tracker, and need none of this.
    const { planOnce } = await import('../../jobs/run-once.js');
    const config = workspace.config ?? (await loadConfig(options.config, options.cwd));
    const projects = [organization && project ? project : name];
    return (await planOnce({ config, env, today, projects })).result;
  });
}
