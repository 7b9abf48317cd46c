/** One person's or group's accounts. Only those listed are ever assigned or mentioned. */
export interface Person {
  github?: string | undefined;
  linear?: string | undefined;
  slack?: string | undefined;
  discord?: string | undefined;
}

/** Keyed by handle: the name that documents use. */
export type People = Readonly<Record<string, Person>>;

const plain = (name: string): string => name.replace(/^@/, '').toLowerCase();

/** The key under which an owner is listed, whatever its letter case and with or without the `@`. */
export function handleOf(people: People, owner: string): string | undefined {
  return Object.keys(people).find((handle) => plain(handle) === plain(owner));
}
