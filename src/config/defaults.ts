type Mapping = Record<string, unknown>;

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

/** The file as YAML gave it, with `defaults` merged into each project. A section left empty counts as absent. */
export function withDefaults(file: unknown): unknown {
  if (!isMapping(file)) return file;
  const stated = Object.fromEntries(Object.entries(file).filter(([, value]) => value !== null));
  const { defaults, projects } = stated;
  if (!isMapping(defaults) || !Array.isArray(projects)) return stated;
  return { ...stated, projects: projects.map((project: unknown) => merged(defaults, project)) };
}
