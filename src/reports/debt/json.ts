import { publicItem } from '../../model/item.js';
import { toJson } from '../json.js';
import type { DebtReport } from './report.js';

export function reportJson({ today, counts, trend, overdueByOwner, projects, gaps }: DebtReport) {
  const { priorities, owners } = overdueByOwner;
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
