import { isFinished } from '../../model/item.js';
import type { Context } from '../context.js';
import { type Parts, partsOf } from '../fields/candidate.js';
import { readContent } from '../fields/content.js';
import type { Fact } from '../fields/fact.js';
import { type Field, isProperty, roleOf } from '../fields/field.js';
import { type Headline, readHeadline } from '../fields/headline.js';
import { readOpening } from '../fields/opening.js';
import { statusTag } from '../fields/tags.js';
import { type Block, rangeOf } from '../markdown/block.js';
import type { FrontMatter, FrontMatterField } from '../markdown/front-matter.js';
import { bare, plain, withoutComments } from '../markdown/inline.js';
import { blocksUnder, type Section } from '../markdown/outline.js';
import { part, type Span, spanAt } from '../markdown/span.js';

/** A whole file read as one piece of work. */
export interface WholeFile extends Parts {
  /** Null when the title is in the front matter, or there is none. */
  heading: Section | null;
  /** What stands before the first subheading. */
  lead: readonly Block[];
  sections: Section[];
}

/** `Task: Slow search`. */
const LEADING_NOUN = /^(?:task|bug|issue|story|ticket|todo|plan|(?:tech(?:nical)? )?debt)[:：]\s/i;
/** These hold the file's fields, as a list or a table. */
const FIELD_SECTION = /^(?:meta(?:data)?|info|properties)$/i;
/** Trackers refuse a title much longer than this. */
const LONGEST_TITLE = 200;

function matterField({ name, values, isList, at, whole }: FrontMatterField, context: Context): Field {
  const role = roleOf(name, context);
  // `ref` and `code` name an ID in a table, and here a commit or a file.
  const isOther = (role === 'id' && !/id$|^key$/i.test(name)) || (role === 'title' && !/^(?:title|name)$/i.test(name));
  const isWritten = !isList && at.text === values[0];
  return {
    name,
    role: isOther ? 'detail' : role,
    form: 'field',
    isBold: false,
    value: isWritten ? at : { ...at, text: role === 'exitCriteria' ? values.join('<br>') : values.join(', ') },
    more: '',
    bullets: [],
    whole,
  };
}

function headlineOf(heading: Span | undefined, stated: Field | undefined, context: Context): Headline {
  const line = heading ?? spanAt(0, '');
  const read = readHeadline(part(line, LEADING_NOUN.exec(line.text)?.[0].length ?? 0), context, { isHeading: true });
  // A title in the front matter is all title, unless the heading repeats it with an ID or a mark.
  const written = plain(stated?.value.text ?? '');
  const title = written && written !== plain(line.text) ? written : read.title;
  const isLong = title.length > LONGEST_TITLE;
  return { ...read, number: null, title: isLong ? `${title.slice(0, LONGEST_TITLE).replace(/\s+\S*$/, '')}…` : title };
}

/** `### Closed by #12`, straight under the title. */
function closingHeading(section: Section | undefined, context: Context): Fact[] {
  const view = section?.heading && bare(section.heading.text);
  const [status] = (view && /^\S+ (?:by|in|on) /.test(view.text) && statusTag(view, context)?.facts) || [];
  return status && isFinished(status.value) ? [{ ...status, form: 'implied' }] : [];
}

/** Criteria further down are those of the whole file, unless each of its steps has its own. */
function soleCriteria(sections: readonly Section[], context: Context): Field[] {
  const { fields } = readContent(sections.flatMap(blocksUnder), context);
  const criteria = fields.filter(({ role }) => role === 'exitCriteria');
  return criteria.length === 1 ? criteria : [];
}

/** Only the top of the file and sections such as Status give fields: further down, a status is that of one step. */
export function readWholeFile(root: Section, matter: FrontMatter, context: Context): WholeFile {
  const { page } = context;
  const [first, ...others] = root.children;
  const heading = first?.heading?.level === 1 ? first : null;
  const lead = [...root.blocks, ...(heading?.blocks ?? [])];
  const sections = heading ? [...heading.children, ...others] : root.children;
  const stated = matter.fields.map((each) => matterField(each, context)).filter(({ role }) => role !== 'updated');
  const opening = readOpening(lead, context);
  const contents = [
    readContent(opening.rest, context),
    ...sections.map((section) => {
      const blocks = [...(section.heading ? [section.heading] : []), ...blocksUnder(section)];
      const spoken = blocks.filter((block) => block.type !== 'html' || withoutComments(page.span(block).text).trim());
      if (FIELD_SECTION.test(section.name)) return readContent(spoken.slice(1), context);
      if (isProperty(roleOf(section.name, context))) return readContent(spoken, context);
      return {
        fields: [],
        body: withoutComments(page.markdown(rangeOf(blocks)))
          .replace(/\n{3,}/g, '\n\n')
          .trim(),
      };
    }),
  ];
  const fields = [...stated, ...contents.flatMap((each) => each.fields)];
  if (!fields.some(({ role }) => role === 'exitCriteria')) fields.push(...soleCriteria(sections, context));
  const body = contents.flatMap((each) => each.body || []).join('\n\n');
  const title = (heading ? stated : fields).find(({ role }) => role === 'title');
  const parts = partsOf(headlineOf(heading?.heading?.text, title, context), { fields, body }, context);
  const facts = [...parts.facts, ...opening.facts, ...(lead.length === 0 ? closingHeading(sections[0], context) : [])];
  return { ...parts, facts, heading, lead, sections };
}
