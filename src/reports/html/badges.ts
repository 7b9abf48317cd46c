import type { Priority } from '../../model/item.js';
import { daysOverdue, type Entry } from '../debt/entries.js';
import { dueOf } from '../debt/phrases.js';
import { type Content, html, link, type Markup } from './markup.js';

export const priorityBadge = (priority: Priority | null): Content =>
  priority && html`<span class="badge ${priority}">${priority}</span>`;

export const dueBadge = (entry: Entry): Content =>
  entry.daysLeft !== null && html`<span class="${daysOverdue(entry) > 0 ? 'late' : 'muted'}">${dueOf(entry)}</span>`;

export const itemName = ({ item }: Entry): Markup =>
  html`${item.id && html`<span class="id">${item.id}</span> `}<bdi>${item.title}</bdi>`;

export const itemLink = (entry: Entry): Markup => link(itemName(entry), entry.url);
