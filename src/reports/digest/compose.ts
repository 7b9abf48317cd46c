import { type Day, daysBetween } from '../../model/day.js';
import type { Digest } from '../../model/digest.js';
import type { People } from '../../model/people.js';
import type { RunResult } from '../../model/run.js';
import { countOf } from '../../model/words.js';
import { reviewAlerts } from './alerts.js';
import { type Audience, wantsProject } from './audience.js';
import { cut } from './entries.js';
import type { Memory, MemoryUpdate } from './memory.js';
import { type Review, reviewProject } from './review.js';
import { isImporting, sectionsOf } from './sections.js';
import { headlineOf, totalsOf } from './summary.js';

export interface Composition {
  /** Null on a quiet night. */
  digest: Digest | null;
  /** To be stored once the digest has arrived, or at once if there is none. */
  ifTold: MemoryUpdate;
  /** To be stored before it is sent: news that a later run could not work out again. */
  ifUntold: MemoryUpdate;
}

const keyOf = ({ project }: Review): string => project.name;

const hasNews = (review: Review): boolean =>
  review.findings.some(({ isNews }) => isNews) ||
  review.paidOff.length + review.shipped.length > 0 ||
  isImporting(review);

function titleOf(reviews: readonly Review[], isReminder: boolean): string {
  const [only, another] = reviews;
  const scope = only && !another ? cut(only.project.name, 80) : countOf(reviews.length, 'project');
  return `Debt ${isReminder ? 'reminder' : 'digest'} for ${scope}`;
}

/** One channel's digest of one run, for all its projects together. */
export function composeDigest(result: RunResult, audience: Audience, people: People, memory: Memory): Composition {
  const { today } = result;
  const projects = result.projects.filter((project) => wantsProject(audience, project));
  const reviews = projects.map((project) => reviewProject(project, memory.projects.get(project.name), audience, today));
  const alerts = reviewAlerts(projects, memory.alerts, today);
  const isNews = alerts.begun.length + alerts.ended.length > 0 || reviews.some(hasNews);

  const channel = memory.channel ?? { since: today };
  const periodOf = (day: Day) => Math.floor(daysBetween(channel.since, day) / audience.remindEveryDays);
  const remindedOn = (review: Review) => memory.projects.get(keyOf(review))?.remindedOn ?? today;
  // A new channel with no news gets its first reminder at once, or it would hear nothing for a week.
  const isDue = (review: Review) => (memory.channel ? periodOf(remindedOn(review)) !== periodOf(today) : !isNews);
  const reminded = new Set(audience.remindEveryDays > 0 ? reviews.filter(isDue) : []);
  const listsUndated = audience.rules === undefined;
  const remains = ({ findings, open }: Review) => findings.length > 0 || (listsUndated && open.length > 0);
  const isReminder = reminded.size > 0 && (alerts.standing.length > 0 || [...reminded].some(remains));

  const sections = isNews || isReminder ? sectionsOf({ reviews, reminded, alerts, people, listsUndated }) : null;
  return {
    digest: sections && {
      today,
      title: titleOf(reviews, !isNews),
      headline: headlineOf(sections, reviews.some(isImporting)),
      sections,
      footer: [totalsOf(reviews), today].filter(Boolean).join(' · '),
    },
    ifTold: {
      ...(reviews.length > 0 && { channel }),
      projects: new Map(
        reviews.map((review) => [
          keyOf(review),
          { ...review.known, remindedOn: reminded.has(review) ? today : remindedOn(review) },
        ]),
      ),
      alerts: alerts.update,
    },
    ifUntold: {
      projects: new Map(reviews.flatMap((review) => (review.ifUntold ? [[keyOf(review), review.ifUntold]] : []))),
    },
  };
}
