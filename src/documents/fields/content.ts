import type { Context } from '../context.js';
import { type Block, type Entry, listAt, type Paragraph, rangeOf, type Table } from '../markdown/block.js';
import { plain, withoutComments } from '../markdown/inline.js';
import type { Range } from '../markdown/span.js';
import { BRIEF, type Field, fieldsOn, isProperty, roleOf } from './field.js';
import { fieldsOfTable } from './field-table.js';

/** What stands under an item's headline, parted into fields and the rest. */
export interface Content {
  fields: Field[];
  /** Labelled passages that stay in the body, because they run on into code or a table. */
  passages: Field[];
  body: string;
}

const LONGEST_BRIEF_VALUE = 40;

class ContentReader {
  readonly fields: Field[] = [];
  readonly passages: Field[] = [];
  readonly #pieces: { range: Range; isEntry: boolean }[] = [];
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  get body(): string {
    const texts = this.#pieces.map(({ range, isEntry }, at) => {
      const gap = isEntry && this.#pieces[at - 1]?.isEntry ? '\n' : '\n\n';
      return gap + this.#markdown(range, isEntry);
    });
    return withoutComments(texts.join(''))
      .replace(/\n{3,}/g, '\n\n')
      .trim();
  }

  #markdown(range: Range, isEntry: boolean): string {
    const markdown = this.#context.page.markdown(range);
    return isEntry && !markdown.includes('```') ? markdown.replace(/^( {0,300})[-*+][ \t]{1,4}/gm, '$1- ') : markdown;
  }

  #keep(range: Range, isEntry = false): void {
    this.#pieces.push({ range, isEntry });
  }

  read(blocks: readonly Block[]): void {
    for (let at = 0; at < blocks.length; at++) {
      const block = blocks[at] as Block;
      if (block.type === 'paragraph') at += this.#paragraph(block, blocks, at + 1);
      else if (block.type === 'heading') at += this.#heading(block, blocks, at + 1);
      else if (block.type === 'entry') this.#entry(block);
      else if (block.type === 'table') this.#table(block);
      else if (block.type === 'quote' && this.#opensWithField(block.children[0])) this.read(block.children);
      else if (block.type !== 'rule') this.#keep(block);
    }
  }

  #opensWithField(block: Block | undefined): boolean {
    const line = block && 'lines' in block ? block.lines[0] : undefined;
    return (
      line !== undefined &&
      fieldsOn(line, this.#context).some(({ role }) => role !== null && role !== 'detail' && role !== 'aim')
    );
  }

  #extend(field: Field, blocks: readonly Block[]): void {
    if (blocks.length === 0) return;
    const texts = blocks.map(
      (block, at) => (block.type === 'entry' || at === 0 ? '' : '\n') + this.#markdown(block, block.type === 'entry'),
    );
    field.more = [field.more, ...texts].filter(Boolean).join('\n');
    field.whole.end = rangeOf(blocks).end;
    field.bullets = blocks.flatMap((block) => {
      if (block.type !== 'entry' && (block.type !== 'paragraph' || field.role === 'exitCriteria')) return [];
      return block.lines[0] ? this.#context.page.span({ start: block.lines[0].start, end: block.end }) : [];
    });
  }

  /** Takes the fields of a paragraph's lines. The last may go on into the blocks that follow. */
  #lines(lines: Paragraph['lines'], isBullet: boolean): Field | undefined {
    let open: Field | undefined;
    let prose: Range | undefined;
    for (const [at, line] of lines.entries()) {
      const found = fieldsOn(line, this.#context);
      const [first] = found;
      if (
        first &&
        (first.isBold || (first.role && (at === 0 || open || isProperty(first.role))) || (isBullet && at === 0))
      ) {
        this.fields.push(...found);
        [open, prose] = [found.at(-1), undefined];
      } else if (open && (open.value.text === '' || !BRIEF.includes(open.role) || isBullet)) {
        if (open.value.text === '') open.value = line;
        else open.more += (open.more && '\n') + line.text;
        open.whole.end = line.end;
      } else if (prose) {
        prose.end = line.end;
      } else {
        [open, prose] = [undefined, { start: line.start, end: line.end }];
        this.#keep(prose);
      }
    }
    return open;
  }

  /** Gives the number of following blocks that it took. */
  #paragraph({ lines }: Paragraph, blocks: readonly Block[], from: number): number {
    const field = this.#lines(lines, false);
    const next = blocks[from];
    if (!field || !next) return 0;
    const isEmpty = field.value.text === '';
    if (next.type === 'entry' && (isEmpty || field.role === 'exitCriteria') && !this.#opensWithField(next)) {
      const list = listAt(blocks, from);
      this.#extend(field, list);
      return list.length;
    }
    if (isEmpty && isProperty(field.role) && next.type === 'paragraph' && !this.#opensWithField(next)) {
      const isValue = !BRIEF.includes(field.role) || next.end - next.start <= LONGEST_BRIEF_VALUE;
      if (isValue) this.#extend(field, [next]);
      return Number(isValue);
    }
    const runsOn =
      isEmpty ||
      next.type === 'code' ||
      next.type === 'table' ||
      (next.type === 'entry' && /[:：]$/.test(field.more || field.value.text));
    if (runsOn && !BRIEF.includes(field.role) && !isProperty(field.role)) {
      this.passages.push(...this.fields.splice(-1));
      this.#keep(field.whole);
    }
    return 0;
  }

  #entry(entry: Entry): void {
    const [first] = entry.lines;
    const [label] = first ? fieldsOn(first, this.#context) : [];
    // Numbered steps keep their order, and so their place in the body.
    const isStep = /\d/.test(this.#context.page.text.charAt(entry.start)) && !isProperty(label?.role ?? null);
    if (!label || isStep) return this.#keep(entry, true);
    const field = this.#lines(entry.lines, true);
    if (field) this.#extend(field, entry.children);
  }

  /** A subheading such as Status or Acceptance criteria is a field's name. */
  #heading(heading: Block & { type: 'heading' }, blocks: readonly Block[], from: number): number {
    const name = plain(heading.text.text).replace(/:$/, '');
    const role = roleOf(name, this.#context);
    const value = { start: heading.end, end: heading.end, text: '' };
    const field: Field = {
      name,
      role,
      form: 'field',
      isBold: true,
      value,
      more: '',
      bullets: [],
      whole: { start: heading.start, end: heading.end },
    };
    let to = from;
    while (blocks[to]?.type === 'entry' || (to === from && blocks[to]?.type === 'paragraph')) to++;
    const own = blocks.slice(from, to);
    if (!isProperty(role) || own.length === 0 || this.#opensWithField(own[0])) {
      if (role) this.passages.push(field);
      this.#keep(heading);
      return 0;
    }
    this.#extend(field, own);
    this.fields.push(field);
    return own.length;
  }

  /** A table of names and values, downwards or across, is a set of fields. */
  #table(table: Table): void {
    const fields = fieldsOfTable(table, this.#context);
    if (fields.length > 0) this.fields.push(...fields);
    else this.#keep(table);
  }
}

export function readContent(blocks: readonly Block[], context: Context): Content {
  const reader = new ContentReader(context);
  reader.read(blocks);
  // In Logseq, SCHEDULED is when work starts and DEADLINE when it must end.
  const targets = reader.fields.filter(({ role }) => role === 'target');
  for (const field of targets) if (targets.length > 1 && /^scheduled$/i.test(field.name)) field.role = 'detail';
  return { fields: reader.fields, passages: reader.passages, body: reader.body };
}
