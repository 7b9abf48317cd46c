import type { Priority } from '../../model/item.js';
import type { ViewName } from '../debt/views.js';
import { clean } from '../wording.js';

/** The filter's value for items with no priority. */
export const NONE = 'none';

/** Prefixed, so that no owner's name can mean "no owner". */
export const ownerValue = (owner: string | null): string => (owner === null ? NONE : `:${clean(owner)}`);

interface Filter {
  view: ViewName;
  owner?: string | null;
  priority?: Priority | null;
  section?: string;
}

/** The address at which the table shows just these items. The page's script reads it back. */
export function filterUrl({ view, owner, priority, section }: Filter): string {
  const query = new URLSearchParams({ view });
  if (owner !== undefined) query.set('owner', ownerValue(owner));
  if (priority !== undefined) query.set('priority', priority ?? NONE);
  if (section !== undefined) query.set('section', clean(section));
  return `#${query.toString()}`;
}
