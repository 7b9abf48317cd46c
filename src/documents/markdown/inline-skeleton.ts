/** Markdown would find emphasis in these, where the author wrote a name, a path, a pattern or a sum. */
const LITERAL = [
  /:\/\/[^\s<>()[\]*`\\~]{0,2000}[a-zA-Z\d/]/,
  /(?<=[\p{L}\p{N}])_+(?=[\p{L}\p{N}])/u,
  /(?<=[/.])__\w{1,40}__|__\w{1,40}__(?=\.\w|\()/,
  /(?<=\/)\*{1,2}(?=\/|\.\w)|(?<=\/)\*(?!\*)|\*\*(?=\/\*)|(?<![\w*])\*(?=\.\w)/,
  /(?<=[a-zA-Z\d])\*(?=[a-zA-Z\d])|(?<=\d)\*\*(?=\d)/,
];
const COMMENT = /<!--(?:(?!<!--)[^]){0,2000}?-->/;
const MARK = /\*+|_+|~{2,}|`+|\\[!-/:-@[-`{-~]|<\/?[a-zA-Z][^<>]{0,400}>/;
const BRACKET = /[[\]()]/;

const tokensOf = (...marks: RegExp[]) =>
  new RegExp(`${LITERAL.map(({ source }) => source).join('|')}|(${marks.map(({ source }) => source).join('|')})`, 'uy');
const WITHOUT_LINKS = { start: /[*_~`\\<]|:(?=\/\/)/g, token: tokensOf(COMMENT, MARK) };
const WITH_LINKS = { start: /[*_~`\\<[\]()]|:(?=\/\/)/g, token: tokensOf(COMMENT, MARK, BRACKET) };

/** remark is quadratic in the number of unclosed marks, so it is given at most this many at a time. */
const MOST_MARKS = 100;
const LONGEST_RUN = 40;

export interface InlineSkeleton {
  text: string;
  /** Where each of its characters stands in the real text. */
  offsets: number[];
}

function append(skeleton: InlineSkeleton, chars: string, offset: number): void {
  skeleton.text += chars;
  for (let at = 0; at < chars.length; at++) skeleton.offsets.push(offset + at);
}

/** A space, punctuation or a letter. A zero stands for words that were cut out, and is no letter. */
const kindOf = (char: string): string =>
  /\s/.test(char) ? ' ' : /[\p{P}\p{S}\p{Cs}\0]|\ufe0f/u.test(char) ? '.' : 'x';
const isEmphasis = (char = ''): boolean => char === '*' || char === '_' || char === '~';

/** Keeps count of the marks that may still be waiting for a partner. It only chooses where to cut: remark does the pairing. */
function track(open: string[], mark: string, at: number, text: string): void {
  const last = open.at(-1);
  if (last?.startsWith('`')) {
    if (mark === last) open.pop();
  } else if (mark === ']' || mark === ')') {
    if (last === (mark === ']' ? '[' : '(')) open.pop();
    if (mark === ']' && text[at + 1] === '(') open.push('](');
    else if (mark === ')' && last === '(' && open.at(-1) === '](') open.pop();
  } else if (mark === last && isEmphasis(mark[0]) && kindOf(text.charAt(at - 1)) !== ' ') {
    open.pop();
  } else if (!/^[\\<]/.test(mark)) {
    open.push(mark);
  }
}

/**
 * The stretches of the text that have marks, with the words between the marks cut to one letter. remark finds the same
 * markup in a skeleton as in the text, and a few skeletons, such as that of a word in bold, serve a whole document.
 */
export function inlineSkeletons(text: string): InlineSkeleton[] {
  const { start, token } = text.includes('](') ? WITH_LINKS : WITHOUT_LINKS;
  const skeletons: InlineSkeleton[] = [];
  let skeleton: InlineSkeleton | null = null;
  let open: string[] = [];
  let [count, done] = [0, 0];
  // Whether emphasis opens or closes depends on the characters beside it.
  const kindAt = (at: number, markAt: number) => (isEmphasis(text[markAt]) ? kindOf(text[at] ?? ' ') : '');
  for (start.lastIndex = 0; start.test(text); ) {
    const at = start.lastIndex - 1;
    token.lastIndex = at;
    const match = token.exec(text);
    if (match) start.lastIndex = token.lastIndex;
    const mark = match?.[1];
    if (!mark || (mark.length > LONGEST_RUN && !mark.startsWith('<'))) continue;

    if (!skeleton) {
      // The first letter keeps the skeleton from being read as a bullet or a fence.
      skeleton = { text: '', offsets: [] };
      skeletons.push(skeleton);
      append(skeleton, `x${kindAt(at - 1, at)}`, at);
    } else if (at > done) {
      const [first, last] = [kindAt(done, done - 1), kindAt(at - 1, at)];
      append(skeleton, at - done === 1 ? first || last || 'x' : `${first}x${last}`, done);
    }
    const isComment = mark.startsWith('<!--');
    append(skeleton, isComment ? '<!--' : mark.replaceAll('\n', ' '), at);
    done = at + mark.length;
    if (isComment) append(skeleton, '-->', done - 3);

    track(open, mark, at, text);
    if (open.length === 0 || ++count >= MOST_MARKS) {
      append(skeleton, kindAt(done, done - 1), done);
      [skeleton, open, count] = [null, [], 0];
    }
  }
  if (skeleton) append(skeleton, kindAt(done, done - 1), done);
  return skeletons;
}
