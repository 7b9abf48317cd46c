import { type Day, daysBetween } from '../../model/day.js';
import type { Digest } from '../../model/digest.js';
import type { People } from '../../model/people.js';
import type { RunResult } from '../../model/run.js';
import { countOf } from '../../model/words.js';
import { shorten } from '../wording.js';
import { alertsOf } from './alerts.js';
import { type ChannelFilters, wantsProject } from './filters.js';
import type { ChannelMemory, ChannelMemoryUpdate } from './memory.js';
import { newsOf, type ProjectNews } from './news.js';
import { isImporting, sectionsOf } from './sections.js';
import { headlineOf, totalsOf } from './summary.js';

export interface ComposedDigest {
  /** Null when there is nothing to say. */
  digest: Digest | null;
  /** To be stored once the digest has arrived, or at once if there is none. */
  ifSent: ChannelMemoryUpdate;
  /** To be stored before it is sent: news that a later run could not work out again. */
  ifUnsent: ChannelMemoryUpdate;
}

const keyOf = ({ project }: ProjectNews): string => project.name;

const hasNews = (news: ProjectNews): boolean =>
  news.findings.some(({ isNews }) => isNews) ||
  news.added.length + news.finished.length + news.removed.length > 0 ||
  isImporting(news);

function titleOf(allNews: readonly ProjectNews[], isReminder: boolean): string {
  const [only, another] = allNews;
  const scope = only && !another ? shorten(only.project.name, 80) : countOf(allNews.length, 'project');
  return `Debt ${isReminder ? 'reminder' : 'digest'} for ${scope}`;
}

/** One channel's digest of one run, for all its projects together. */
export function composeDigest(
  result: RunResult,
  filters: ChannelFilters,
  people: People,
  memory: ChannelMemory,
): ComposedDigest {
  const { today } = result;
  const projects = result.projects.filter((project) => wantsProject(filters, project));
  const allNews = projects.map((project) => newsOf(project, memory.projects.get(project.name), filters, today));
  const alerts = alertsOf(projects, memory.alerts, today);
  const isNews = alerts.begun.length + alerts.ended.length > 0 || allNews.some(hasNews);

  const channel = memory.channel ?? { since: today };
  const periodOf = (day: Day) => Math.floor(daysBetween(channel.since, day) / filters.remindEveryDays);
  const remindedOn = (news: ProjectNews) => memory.projects.get(keyOf(news))?.remindedOn ?? today;
  // A new channel with no news gets its first reminder at once, or it would hear nothing for a week.
  const isDue = (news: ProjectNews) => (memory.channel ? periodOf(remindedOn(news)) !== periodOf(today) : !isNews);
  const reminded = new Set(filters.remindEveryDays > 0 ? allNews.filter(isDue) : []);
  const listsUndated = filters.rules === undefined;
  const hasContent = ({ findings, open, known }: ProjectNews) =>
    findings.length > 0 || (listsUndated && open.length > 0) || Boolean(known.added?.count || known.paid?.count);
  const isReminder = reminded.size > 0 && (alerts.standing.length > 0 || [...reminded].some(hasContent));

  const sections = isNews || isReminder ? sectionsOf({ allNews, reminded, alerts, people, listsUndated }) : null;
  return {
    digest: sections && {
      today,
      title: titleOf(allNews, !isNews),
      headline: headlineOf(sections, allNews.some(isImporting)),
      sections,
      project: projects.length === 1 ? projects[0]?.name : undefined,
      footer: [totalsOf(allNews), today].filter(Boolean).join(' · '),
    },
    ifSent: {
      ...(allNews.length > 0 && { channel }),
      projects: new Map(
        allNews.map((news) => [
          keyOf(news),
          reminded.has(news)
            ? { ...news.known, remindedOn: today, added: undefined, paid: undefined }
            : { ...news.known, remindedOn: remindedOn(news) },
        ]),
      ),
      alerts: alerts.update,
    },
    ifUnsent: {
      projects: new Map(allNews.flatMap((news) => (news.ifUnsent ? [[keyOf(news), news.ifUnsent]] : []))),
    },
  };
}

/** A digest that is about one project opens the report at that project. */
export function withReportLink(digest: Digest, reportUrl: string | undefined): Digest {
  if (reportUrl === undefined) return digest;
  const url = new URL(reportUrl);
  if (digest.project !== undefined && url.hash === '')
    url.hash = new URLSearchParams({ project: digest.project }).toString();
  return { ...digest, reportUrl: url.href };
}
