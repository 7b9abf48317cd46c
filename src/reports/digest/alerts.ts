import { type Day, daysBetween } from '../../model/day.js';
import type { DigestEntry } from '../../model/digest.js';
import { groupBy } from '../../model/group.js';
import type { ProjectResult } from '../../model/run.js';
import { countOf } from '../../model/words.js';
import { namesOf } from './filters.js';
import { projectsEntry } from './lines.js';
import type { ChannelMemory, KnownAlert } from './memory.js';
import { type RunProblem, runProblemsOf, withoutFigures } from './problems.js';

export interface Alerts {
  begun: DigestEntry[];
  standing: DigestEntry[];
  ended: DigestEntry[];
  update: Map<string, KnownAlert | null>;
}

const WORDING: Record<KnownAlert['kind'], { begun(changes: number): string; ended: string }> = {
  failed: { begun: () => 'The run failed', ended: 'The run works again, after failing since' },
  unwritten: {
    begun: (changes) => `${countOf(changes, 'change')} could not be made`,
    ended: 'Changes no longer fail, as they had since',
  },
  held: { begun: () => '', ended: 'The brake no longer holds, as it had since' },
  unread: { begun: () => '', ended: 'The documents can be read again, after trouble since' },
};

const unique = (names: readonly string[]): string[] => [...new Set(names)];

/** Failures that differ only in the repository that they name share a line. */
const lineKeyOf = ({ kind, cause, project, message }: RunProblem): string =>
  kind === 'held' ? cause : kind + withoutFigures(message.replaceAll(project, '').replace(/[\w.-]*\/[\w./-]*/g, ''));

function describe(problems: readonly RunProblem[], known: ChannelMemory['alerts']): DigestEntry[] {
  const groups = groupBy(problems, (problem) => (problem.kind === 'unread' ? problem.message : lineKeyOf(problem)));
  return [...groups.values()].map((alike) => {
    const [first] = alike;
    const what = WORDING[first.kind].begun(alike.reduce((sum, { changes }) => sum + changes, 0));
    const since = known.get(first.cause)?.since;
    const projects = unique(alike.map(({ project }) => project));
    const example = alike.some(({ message }) => message !== first.message) ? 'For example: ' : '';
    const lead = what && `${what}. `;
    const text = `${since ? `Since ${since}: ` : ''}${lead}${example}${first.message}`;
    return projectsEntry(projects, text, projects.length === 1 ? first.dashboardUrl : null);
  });
}

/** Whether the run got far enough with this project to meet a problem of this kind. */
const wouldShow = (kind: KnownAlert['kind'], { error, changes }: ProjectResult): boolean =>
  error === null && (kind !== 'unwritten' || changes.every(({ outcome }) => outcome !== 'planned'));

/**
 * An alert whose projects have left the configuration never sees its end. It must not silence the same cause when
 * that affects other projects later.
 */
function stillCurrent(
  remembered: ChannelMemory['alerts'],
  problems: readonly RunProblem[],
  today: Day,
): ChannelMemory['alerts'] {
  const byCause = groupBy(problems, ({ cause }) => cause);
  return new Map(
    [...remembered].filter(([cause, { lastSeen, projects }]) => {
      const affectsOnlyOthers = byCause.get(cause)?.every(({ project }) => !projects.includes(project));
      return !affectsOnlyOthers || Math.abs(daysBetween(lastSeen, today)) <= 1;
    }),
  );
}

/** One alert when a cause first shows, however many projects it stops and on whichever nights; one notice at its end. */
export function alertsOf(projects: readonly ProjectResult[], remembered: ChannelMemory['alerts'], today: Day): Alerts {
  const problems = projects.flatMap(runProblemsOf);
  const known = stillCurrent(remembered, problems, today);
  const update = new Map<string, KnownAlert | null>();
  for (const { kind, cause, project } of problems) {
    const alert = update.get(cause) ?? known.get(cause) ?? { kind, since: today, projects: [] };
    update.set(cause, {
      ...alert,
      since: alert.since < today ? alert.since : today,
      lastSeen: today,
      projects: unique([...alert.projects, project]),
    });
  }

  // A failing repository that is then no longer listed has not recovered.
  const empty = new Set(projects.filter(({ items }) => items.length === 0).map(({ name }) => name));
  const ended: KnownAlert[] = [];
  for (const [cause, alert] of known) {
    if (update.has(cause)) continue;
    const passed = new Set(projects.filter((each) => wouldShow(alert.kind, each)).flatMap(namesOf));
    const cleared = alert.projects.filter((name) => passed.has(name));
    if (cleared.length === 0) continue;
    // It is forgotten for projects outside this run too. If one of them still has it, it is sent again.
    update.set(cause, null);
    const recovered = cleared.filter((name) =>
      problems.every(({ kind, project }) => project !== name || (kind !== alert.kind && !empty.has(name))),
    );
    if (recovered.length > 0) ended.push({ ...alert, projects: recovered });
  }

  return {
    begun: describe(
      problems.filter(({ cause }) => !known.has(cause)),
      known,
    ),
    standing: describe(
      problems.filter(({ cause }) => known.has(cause)),
      known,
    ),
    ended: [...groupBy(ended, ({ kind }) => kind)].map(([kind, alerts]) => {
      const names = unique(alerts.flatMap((alert) => alert.projects));
      const [since] = alerts.map((alert) => alert.since).sort();
      return projectsEntry(names, `${WORDING[kind].ended} ${since}.`);
    }),
    update,
  };
}
