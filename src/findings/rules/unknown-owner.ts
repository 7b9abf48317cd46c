import { handleOf } from '../../model/people.js';
import { aboutItem, type Rule } from '../rule.js';

export const unknownOwner: Rule = {
  name: 'unknown-owner',
  severity: 'info',
  find({ unfinished, people }) {
    // With nobody listed, the team has chosen not to have owners assigned or mentioned.
    if (Object.keys(people).length === 0) return [];
    const owners = new Set(unfinished.flatMap((item) => item.owners));
    const unknown = new Set([...owners].filter((owner) => handleOf(people, owner) === undefined));
    return unfinished.flatMap((item) =>
      item.owners
        .filter((owner) => unknown.has(owner))
        .map((owner) =>
          aboutItem(item, `is owned by ${owner}, who cannot be assigned or mentioned. List them under people.`, owner),
        ),
    );
  },
};
