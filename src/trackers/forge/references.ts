const SHORT = /^(?:([\w.-]+\/[\w.-]+)?#|GH-)(\d{1,9})$/i;
const ADDRESS = /^https?:\/\/(?:www\.|redirect\.)?([^?#]+?)\/([\w.-]+\/[\w.-]+)\/issues\/(\d{1,9})(?:[/?#].*)?$/i;

/** The names and hosts by which one repository is known. A host may end in the server's folder. */
export interface RepositoryNames {
  names: readonly string[];
  hosts: readonly string[];
}

/** The number that `#12`, `GH-12`, `acme/shop#12` or an address names in this repository; null for anything else. */
export function numberIn(reference: string, { names, hosts }: RepositoryNames): number | null {
  const isAmong = (known: readonly string[], given: string | undefined) =>
    given === undefined || known.some((each) => each.toLowerCase() === given.toLowerCase());
  const short = SHORT.exec(reference.trim());
  const [, host, name, number] = short ? ['', undefined, short[1], short[2]] : (ADDRESS.exec(reference.trim()) ?? []);
  return number !== undefined && isAmong(hosts, host) && isAmong(names, name) ? Number(number) : null;
}
