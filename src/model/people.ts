/** One person's or group's accounts, by the type of tracker or channel. Only those listed are assigned or mentioned. */
export type Person = Readonly<Record<string, string | undefined>>;

/** Keyed by handle: the name that documents use. */
export type People = Readonly<Record<string, Person>>;

const plain = (name: string): string => name.replace(/^@/, '').toLowerCase();

/** The key under which an owner is listed, whatever its letter case and with or without the `@`. */
export function handleOf(people: People, owner: string): string | undefined {
  return Object.keys(people).find((handle) => plain(handle) === plain(owner));
}
