type Mapping = Record<string, unknown>;

/** What `version: 2` changes. The schema holds the defaults of version 1, which never change. */
const VERSION_2_DEFAULTS = { unsure: 'ask', idInTitle: true, comments: true, limits: { updates: 50, reopens: 10 } };

const isMapping = (value: unknown): value is Mapping =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Mappings merge key by key; anything else replaces the default. So does a tracker of another type. */
function merged(fallback: unknown, own: unknown): unknown {
  if (own === undefined) return fallback;
  if (!isMapping(fallback) || !isMapping(own)) return own;
  if (own.type !== undefined && fallback.type !== undefined && own.type !== fallback.type) return own;
  const keys = Object.keys({ ...fallback, ...own });
  return Object.fromEntries(keys.map((key) => [key, merged(fallback[key], own[key])]));
}

/** The file as YAML gave it, with its version's defaults and then `defaults` merged into each project. A section left empty counts as absent. */
export function withDefaults(file: unknown): unknown {
  if (!isMapping(file)) return file;
  const stated = Object.fromEntries(Object.entries(file).filter(([, value]) => value !== null));
  const { version, defaults = {}, projects } = stated;
  if (!isMapping(defaults) || !Array.isArray(projects)) return stated;
  const inherited = version === 2 ? merged(VERSION_2_DEFAULTS, defaults) : defaults;
  return { ...stated, projects: projects.map((project: unknown) => merged(inherited, project)) };
}
