import { loadConfig } from '../config/load.js';
import { gatherReport } from '../sync/report/gather.js';
import type { Workspace } from '../sync/workspace.js';
import type { ReportOptions, Resolved } from './options.js';

export function reportOn(workspace: Workspace, options: Resolved<ReportOptions>, { withHistory = true } = {}) {
  const { env, today, project } = options;
  return gatherReport(workspace, { ...options, withHistory }, async ({ name, organization }) => {
    // Most reports ask no tracker, and need none of this.
    const { planOnce } = await import('../../jobs/run-once.js');
    const config = workspace.config ?? (await loadConfig(options.config, options.cwd));
    const projects = [organization && project ? project : name];
    return (await planOnce({ config, env, today, projects })).result;
  });
}
