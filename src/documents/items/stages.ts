import { groupBy } from '../../model/group.js';
import type { Context } from '../context.js';
import { idKey, mentionsIn } from '../fields/ids.js';
import { plain } from '../markdown/inline.js';

/** `1. **Tranche A** (March): D1 + D5`, or such a row of a table. */
const STAGE_LINE =
  /^[-*+#>|\d. \t]{0,12}(?<name>\p{L}{3,10}) (?<label>[A-Z]|[IVX]{2,4}|\d{1,3}[a-z]?)\*{0,2}(?: \([^()\n]{1,40}\))?\*{0,2} ?[:：|—–-](?<list>.{1,400})/gmu;
const BETWEEN_IDS = /^[\s,/+&、→]*(?:(?:and|then)\s+)?$/;

/** The tranches, waves or phases that list each ID, as fields: `{ Tranche: 'A' }`. The keys are those of `idKey`. */
export function stagesById({ page, vocabulary }: Context): Map<string, Record<string, string>> {
  const listed = [...page.text.matchAll(STAGE_LINE)].flatMap(
    ({ groups: { name = '', label = '', list = '' } = {} }) => {
      if (!vocabulary.stages.exactly(name)) return [];
      const text = plain(list.replace(/^\*+/, ''));
      const mentions = mentionsIn(text);
      // The list ends at the first word that is no ID. A bare number is one only with leading zeros.
      const end = mentions.findIndex(
        ({ id, start }, at) => /^[1-9]/.test(id) || !BETWEEN_IDS.test(text.slice(mentions[at - 1]?.end ?? 0, start)),
      );
      return mentions.slice(0, end < 0 ? undefined : end).map(({ id }) => ({ id: idKey(id), name, label }));
    },
  );
  const fieldsOf = (all: typeof listed) =>
    [...groupBy(all, ({ name }) => name)].map(
      ([name, same]) => [name, [...new Set(same.map(({ label }) => label))].join(', ')] as const,
    );
  return new Map([...groupBy(listed, ({ id }) => id)].map(([id, all]) => [id, Object.fromEntries(fieldsOf(all))]));
}
