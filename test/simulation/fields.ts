import { sentencesIn, sentencesOf, titleOf } from './subjects.js';

export const withoutId = (title) => title.replace(/^\[?TD-\d+\]?:? /, '');

/**
 * Each field's value in the document and in the tracker, under the name that findings give it. Null is "not stated".
 * A partial value leaves out what else the tracker holds there, such as the item's ID or path.
 */
export const FIELDS = {
  status: { stated: ({ status }) => status, held: ({ state }) => state },
  title: { stated: titleOf, held: ({ title }) => withoutId(title), isPartial: true },
  body: {
    stated: (item) => sentencesOf(item).join('. '),
    held: ({ body }) => sentencesIn(body).join('. '),
    isPartial: true,
  },
  priority: { stated: ({ priority }) => priority, held: ({ priority }) => priority },
  target: { stated: ({ target }) => target, held: ({ target }) => target },
  owners: { stated: ({ owner }) => owner, held: ({ owners }) => owners.join() || null },
};

/** Whether the tracker's value is, for a person, the one meant: closed is closed, and further assignees do no harm. */
export function satisfies(field, held, meant) {
  if (field === 'status') return (held === 'open') === (meant === 'open');
  return field === 'owners' ? Boolean(held?.includes(meant)) : held === meant;
}
