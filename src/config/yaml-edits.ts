import { Document, isCollection, isNode, isPair, type Node, type Pair, visit, type YAMLMap, type YAMLSeq } from 'yaml';

const LONGEST_LINE = 120;

interface YamlEdit {
  start: number;
  end: number;
  text: string;
}

/**
 * Edits to YAML as text, given the nodes that it was parsed into. Printing the parsed document again would
 * change indentation, spacing and the place of comments throughout the file.
 */
export class YamlEdits {
  readonly #text: string;
  readonly #splices: YamlEdit[] = [];

  constructor(text: string) {
    this.#text = text;
  }

  /** The text with every edit made. Insertions at one place come in the order in which they were asked for. */
  result(): string {
    const newline = this.#text.includes('\r\n') ? '\r\n' : '\n';
    let result = '';
    let at = 0;
    for (const { start, end, text } of this.#splices.toSorted((a, b) => a.start - b.start)) {
      result += this.#text.slice(at, start) + text.replaceAll('\n', newline);
      at = end;
    }
    return result + this.#text.slice(at);
  }

  /** Puts a value, on one line, in the place of a node. */
  replace(node: Node, value: unknown): void {
    this.#splices.push({ start: startOf(node), end: this.#endOf(node), text: this.#inline(value) });
  }

  /** Turns an item of a list into a mapping that has the old item under `key`, and then `others`. */
  expand(list: YAMLSeq, item: Node, key: string, others: object): void {
    if (list.flow) {
      this.#insert(startOf(item), `{ ${this.#isJson ? JSON.stringify(key) : key}: `);
      this.#insert(this.#endOf(item), `, ${this.#inlineMembers(others)} }`);
    } else {
      this.#insert(startOf(item), `${key}: `);
      this.#insertLines(item, this.#columnOf(item), block(others));
    }
  }

  /** Adds an array's items to a list, or an object's pairs to a mapping. */
  append(collection: YAMLSeq | YAMLMap, members: object): void {
    if (Object.keys(members).length === 0) return;
    const last = collection.items.at(-1);
    if (!collection.flow) this.#insertLines(collection, this.#columnOf(collection), block(members));
    else if (!isNode(last) && !isPair(last)) this.replace(collection, members);
    else {
      const end = this.#endOf(last);
      const texts = Object.entries(members).map(([key, value]: [string, unknown]) =>
        Array.isArray(members) ? this.#inline(value) : this.#inlineMembers({ [key]: value }),
      );
      const rest = /^[ \t]*(,?)[ \t]*(?:#.*)?$/.exec(this.#text.slice(end, this.#endOfLine(end)));
      if (rest) {
        // The last member ends its line, and may have a comment there.
        if (!rest[1]) this.#insert(end, ',');
        this.#insertLines(last, this.#columnOf(last), texts.join(',\n') + rest[1]);
      } else {
        const fits = this.#columnAt(end) + texts.join(', ').length < LONGEST_LINE;
        const separator = fits ? ', ' : `,\n${' '.repeat(this.#columnOf(collection.items[0]))}`;
        this.#insert(end, separator + texts.join(separator));
      }
    }
  }

  /** JSON is YAML too, and should still be JSON afterwards. */
  get #isJson(): boolean {
    return /^\s*\{\s*"/.test(this.#text);
  }

  #inline(value: unknown): string {
    return this.#isJson ? JSON.stringify(value) : print([value], true).slice(1, -1).trim();
  }

  #inlineMembers(members: object): string {
    return this.#inline(members).slice(1, -1).trim();
  }

  #insert(at: number, text: string): void {
    this.#splices.push({ start: at, end: at, text });
  }

  #insertLines(after: Node | Pair, column: number, lines: string): void {
    this.#insert(this.#endOfLine(this.#endOf(after)), `\n${lines}`.replaceAll('\n', `\n${' '.repeat(column)}`));
  }

  #columnOf(node: unknown): number {
    return this.#columnAt(startOf(node));
  }

  #columnAt(at: number): number {
    return at - this.#text.lastIndexOf('\n', at) - 1;
  }

  #endOfLine(at: number): number {
    return at + this.#text.slice(at).search(/\r?\n|$/);
  }

  /** A block collection's own range takes in the comments and blank lines after it. */
  #endOf(node: unknown): number {
    if (isPair(node)) return this.#endOf(node.value ?? node.key);
    if (isCollection(node) && !node.flow) return this.#endOf(node.items.at(-1));
    return this.#text.slice(0, isNode(node) ? node.range?.[1] : 0).trimEnd().length;
  }
}

function startOf(node: unknown): number {
  if (isPair(node)) return startOf(node.key);
  return (isNode(node) && node.range?.[0]) || 0;
}

function print(value: unknown, flow: boolean): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  if (isCollection(document.contents)) document.contents.flow = flow;
  // Unquoted, it would be a merge.
  visit(document, {
    Scalar(_, node) {
      if (node.value === '<<') node.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString({ lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true }).trimEnd();
}

const block = (value: unknown): string => print(value, false);
