import { publicItem } from '../../model/item.js';
import { toJson } from '../json.js';
import type { DebtReport } from './report.js';

export function renderJson({ today, counts, trend, overdueByOwner, projects, gaps }: DebtReport): string {
  const { priorities, owners } = overdueByOwner;
  return toJson({
    version: 1,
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
  });
}
