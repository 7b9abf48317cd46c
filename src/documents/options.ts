import { z } from 'zod';
import { ITEM_KINDS } from '../model/document.js';
import { PRIORITIES, STATUSES } from '../model/item.js';

export const SHAPES = ['checklist', 'table', 'headings', 'list'] as const;
export type Shape = (typeof SHAPES)[number];

/** The fields whose names a document's options can add to. */
export const FIELDS = [
  'id',
  'title',
  'status',
  'priority',
  'owner',
  'target',
  'milestone',
  'closed',
  'revisit',
  'snooze',
  'exitCriteria',
  'dependsOn',
  'issue',
] as const;

const names = z.array(z.string().trim().min(1));

export const readingOptions = z.strictObject({
  shape: z
    .union([z.enum(SHAPES), z.array(z.enum(SHAPES)).min(1), z.literal('file')])
    .optional()
    .describe(
      'Take items of this shape, or these shapes, alone; `file` takes each file as one item. By default the reader decides section by section.',
    ),
  headingLevel: z
    .int()
    .min(1)
    .max(6)
    .optional()
    .describe('Take every heading of this level as an item, and no other heading.'),
  includeSections: names
    .optional()
    .describe('Read only under headings that contain one of these phrases, even if they would be passed over.'),
  skipSections: names.optional().describe('Pass over headings that contain one of these phrases, and all under them.'),
  answers: z
    .record(z.string().trim().min(1), z.union([z.enum([...ITEM_KINDS, 'none']), z.array(z.enum(ITEM_KINDS)).min(1)]))
    .optional()
    .describe('What the items under a heading are, such as `Performance: bullets`. `debtsync review` writes these.'),
  fields: z
    .partialRecord(z.enum(FIELDS), names)
    .optional()
    .describe('More names for a field or column, such as `owner: [Shepherd]`.'),
  statuses: z
    .partialRecord(z.enum(STATUSES), names)
    .optional()
    .describe('More words or marks for a status, such as `done: [Landed]`.'),
  priorities: z
    .partialRecord(z.enum(PRIORITIES), names)
    .optional()
    .describe('More words or marks for a priority, such as `P0: [Showstopper]`.'),
  dateOrder: z
    .enum(['dmy', 'mdy'])
    .optional()
    .describe(
      "How to read 03/04/2026: day first (dmy) or month first (mdy). By default the file's other dates decide.",
    ),
});

export type ReadingOptions = z.infer<typeof readingOptions> & {
  /**
   * Says whether a title is that of an item which has an issue. Such a line is an item whatever the reader thinks,
   * unless the user has left it out. A run sets this; a configuration cannot.
   */
  keep?: (title: string) => boolean;
};
