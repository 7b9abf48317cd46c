import { DEFAULT_SEVERITIES } from '../findings/options.js';
import type { Problem } from './problems.js';
import type { ConfigFile } from './schema.js';
import { suggest } from './suggest.js';

const RULE_NAMES = Object.keys(DEFAULT_SEVERITIES);

/** Channel filters that can match nothing. A slip in one would look like a run of nights with no news. */
export function deadFiltersIn({ channels, projects }: ConfigFile): Problem[] {
  const names = projects.map(({ name }) => name);
  const hasOrganization = projects.some(({ organization }) => organization);
  const mayMatch = (pattern: string) =>
    pattern.includes('*') ||
    (hasOrganization && pattern.includes('/')) ||
    names.some((name) => name.toLowerCase() === pattern.toLowerCase());

  return channels.flatMap((channel, at) => {
    const check = (option: 'projects' | 'rules', isLive: (value: string) => boolean, known: string[], fault: string) =>
      (channel[option] ?? []).flatMap((value, index) => {
        const message = `${fault} ${suggest(value, known) ?? ''}`.trim();
        return isLive(value) ? [] : { path: ['channels', at, option, index], message };
      });
    return [
      ...check('projects', mayMatch, names, 'names no project.'),
      ...check('rules', (rule) => RULE_NAMES.includes(rule), RULE_NAMES, 'is not a rule.'),
    ];
  });
}
