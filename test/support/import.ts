import { backlogOf, backlogText } from './backlog.js';
import { aTeam } from './team.js';

/** A first sync at the default pace, while the sandbox enforces GitHub's published limits on a fake clock. */
export async function importUnderLimits(kind, count) {
  const team = aTeam(kind, { project: { limits: { creates: count } }, sandbox: { github: { rateLimits: true } } });
  for (const connection of [team.project.github, team.project.tracker]) {
    delete connection.writesPerMinute;
    delete connection.createsPerHour;
  }
  team.write(backlogText(backlogOf(count)));
  const startedAt = team.clock.now();
  const { requests } = await team.sync();
  return {
    issues: team.issues().length,
    requests: requests.length,
    refused: requests.filter(({ refused }) => refused).length,
    hours: (team.clock.now() - startedAt) / 3_600_000,
  };
}
