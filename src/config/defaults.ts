export type Mapping = Record<string, unknown>;

/** What `version: 2` changes. The schema holds the defaults of version 1, which never change. */
const VERSION_2_DEFAULTS = {
  unsure: 'ask',
  idInTitle: true,
  comments: true,
  dashboard: true,
  repositoryConfig: true,
  fillBlanks: true,
  reviewEvery: 'stated',
  rules: { 'closed-by-change': 'info', 'item-deleted': 'info', 'target-moved': 'info' },
  limits: { updates: 50, reopens: 10 },
};

export const isMapping = (value: unknown): value is Mapping =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Mappings merge key by key; anything else replaces the default. So does a tracker of another type. */
export function merged(fallback: unknown, own: unknown): unknown {
  if (own === undefined) return fallback;
  if (!isMapping(fallback) || !isMapping(own)) return own;
  if (own.type !== undefined && fallback.type !== undefined && own.type !== fallback.type) return own;
  const keys = Object.keys({ ...fallback, ...own });
  return Object.fromEntries(keys.map((key) => [key, merged(fallback[key], own[key])]));
}

/** An option that is left empty counts as absent. */
export const withoutEmpty = (options: Mapping): Mapping =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value !== null));

/** Version 2's defaults within `organization`, which only some projects have. */
const withOnboarding = (project: unknown): unknown =>
  isMapping(project) && isMapping(project.organization)
    ? merged({ organization: { onboarding: true } }, project)
    : project;

/** The file as YAML gave it, with its version's defaults and then `defaults` merged into each project. */
export function withDefaults(file: unknown): unknown {
  if (!isMapping(file)) return file;
  const stated = withoutEmpty(file);
  const { version, defaults = {}, projects } = stated;
  if (!isMapping(defaults) || !Array.isArray(projects)) return stated;
  const inherited = version === 2 ? merged(VERSION_2_DEFAULTS, defaults) : defaults;
  const whole = projects.map((project: unknown) => merged(inherited, project));
  return { ...stated, projects: version === 2 ? whole.map(withOnboarding) : whole };
}
