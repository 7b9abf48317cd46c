import { publicItem } from '../../model/item.js';
import { toJson } from '../json.js';
import type { ReportEntry } from './entries.js';
import type { DebtReport } from './report.js';
import { byOwner, byProject, compareRow, overdueByOwner } from './tallies.js';

export function reportJson({ today, entries, counts, trend, projects, gaps }: DebtReport) {
  const { priorities, owners } = overdueByOwner(entries);
  const rowOf = <Name>([name, own]: [Name, ReportEntry[]]) => {
    const { oldest, ...row } = compareRow(own, today);
    return {
      name,
      ...row,
      oldest: oldest && { project: oldest.project, key: oldest.item.key, since: oldest.knownSince },
    };
  };
  return {
    version: 1 as const,
    today,
    counts,
    trend,
    overdueByOwner: owners.map(({ owner, counts, total }) => ({
      owner,
      total,
      byPriority: Object.fromEntries(priorities.map((priority, index) => [priority ?? 'none', counts[index]])),
    })),
    byProject: byProject(entries, projects).map(rowOf),
    byOwner: byOwner(entries).map(rowOf),
    gaps,
    projects: projects.map(({ name, items, findings, tracked }) => ({
      name,
      items: items.map(publicItem),
      findings,
      tracked,
    })),
  };
}

export const renderJson = (report: DebtReport): string => toJson(reportJson(report));
