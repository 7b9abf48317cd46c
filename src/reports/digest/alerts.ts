import { type Day, daysBetween } from '../../model/day.js';
import type { DigestEntry } from '../../model/digest.js';
import { groupBy } from '../../model/group.js';
import type { ProjectResult } from '../../model/run.js';
import { countOf } from '../../model/words.js';
import { namesOf } from './audience.js';
import { projectsEntry } from './entries.js';
import type { KnownAlert, Memory } from './memory.js';
import { type Trouble, troublesOf, withoutFigures } from './troubles.js';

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
const shapeOf = ({ kind, cause, project, message }: Trouble): string =>
  kind === 'held' ? cause : kind + withoutFigures(message.replaceAll(project, '').replace(/[\w.-]*\/[\w./-]*/g, ''));

function describe(troubles: readonly Trouble[], known: Memory['alerts']): DigestEntry[] {
  const groups = groupBy(troubles, (trouble) => (trouble.kind === 'unread' ? trouble.message : shapeOf(trouble)));
  return [...groups.values()].flatMap((alike) => {
    const [first] = alike;
    if (!first) return [];
    const what = WORDING[first.kind].begun(alike.reduce((sum, { changes }) => sum + changes, 0));
    const since = known.get(first.cause)?.since;
    const projects = unique(alike.map(({ project }) => project));
    const example = alike.some(({ message }) => message !== first.message) ? 'For example: ' : '';
    const lead = what && `${what}. `;
    const text = `${since ? `Since ${since}: ` : ''}${lead}${example}${first.message}`;
    return projectsEntry(projects, text);
  });
}

/** Whether the run got far enough with this project to have met trouble of this kind. */
const wouldShow = (kind: KnownAlert['kind'], { error, changes }: ProjectResult): boolean =>
  error === null && (kind !== 'unwritten' || changes.every(({ outcome }) => outcome !== 'planned'));

/**
 * An alert whose projects have left the configuration never sees its end. It must not silence the same cause when
 * that strikes other projects later.
 */
function stillCurrent(remembered: Memory['alerts'], troubles: readonly Trouble[], today: Day): Memory['alerts'] {
  const byCause = groupBy(troubles, ({ cause }) => cause);
  return new Map(
    [...remembered].filter(([cause, { lastSeen, projects }]) => {
      const strikesOnlyOthers = byCause.get(cause)?.every(({ project }) => !projects.includes(project));
      return !strikesOnlyOthers || daysBetween(lastSeen, today) <= 1;
    }),
  );
}

/** One alert when a cause first shows, however many projects it stops and on whichever nights; one notice at its end. */
export function reviewAlerts(projects: readonly ProjectResult[], remembered: Memory['alerts'], today: Day): Alerts {
  const troubles = projects.flatMap(troublesOf);
  const known = stillCurrent(remembered, troubles, today);
  const update = new Map<string, KnownAlert | null>();
  for (const { kind, cause, project } of troubles) {
    const alert = update.get(cause) ?? known.get(cause) ?? { kind, since: today, projects: [] };
    update.set(cause, { ...alert, lastSeen: today, projects: unique([...alert.projects, project]) });
  }

  // A failing repository that then drops out of sight has not recovered.
  const empty = new Set(projects.filter(({ items }) => items.length === 0).map(({ name }) => name));
  const ended: KnownAlert[] = [];
  for (const [cause, alert] of known) {
    if (update.has(cause)) continue;
    const passed = new Set(projects.filter((each) => wouldShow(alert.kind, each)).flatMap(namesOf));
    const cleared = alert.projects.filter((name) => passed.has(name));
    if (cleared.length === 0) continue;
    // It is forgotten for projects outside this run too. If one still has it, that is better told twice than never.
    update.set(cause, null);
    const well = cleared.filter((name) =>
      troubles.every(({ kind, project }) => project !== name || (kind !== alert.kind && !empty.has(name))),
    );
    if (well.length > 0) ended.push({ ...alert, projects: well });
  }

  return {
    begun: describe(
      troubles.filter(({ cause }) => !known.has(cause)),
      known,
    ),
    standing: describe(
      troubles.filter(({ cause }) => known.has(cause)),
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
