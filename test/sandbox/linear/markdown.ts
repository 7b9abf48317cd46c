import { SITE } from './workspace.js';

const CODE = /(^ {0,3}```[\s\S]*?(?:^ {0,3}```|(?![\s\S]))|(?<!\\)``.+?``|(?<!\\)`[^`\n]+`)/;
const INLINE = new RegExp(
  [
    CODE.source,
    /(?<escaped>\\.)/.source,
    /(?<comment><!--[\s\S]*?-->)/.source,
    /^(?<indent> *)[-+*] (?<box>\[[ xX]\] )?/.source,
    /\[(?<text>(?:\\.|[^\]\\\n])*)\]\(<?(?<target>[^\s<>]*?)>?\)/.source,
    /<(?<angled>https?:\/\/[^\s>]+)>|(?<url>https?:\/\/[^\s<>)]*[^\s<>).,])/.source,
    /(?<![\w./-])(?<file>[\w-]+\.(?:md|py))\b/.source,
    /\b(?<key>[A-Z][A-Z0-9]*-\d+)\b/.source,
    /(?<bracket>[[\]])/.source,
    /(?<=\w[,.]?)(?<wrap>\n)(?=[a-z])/.source,
  ].join('|'),
  'gm',
);

/** What Linear makes of a description, and the issues and people that it takes to be mentioned there. */
export function rewriteMarkdown(workspace, markdown) {
  const mentions = [];
  const link = (text, target) => {
    const [, mentioned] = /^https:\/\/linear\.app\/[^/]+\/(?:issue|profiles)\/([^/]+)/.exec(target) ?? [];
    if (mentioned) mentions.push(mentioned);
    return `[${text === target ? (mentioned ?? text) : text}](<${target}>)`;
  };
  const rewritten = markdown.replace(/\r\n/g, '\n').replace(INLINE, (match, ...rest) => {
    const { comment, indent, box = '', text, target, angled, url = angled, file, key, bracket, wrap } = rest.at(-1);
    if (comment) return '';
    if (indent !== undefined) return `${indent}* ${box.replace('x', 'X')}`;
    if (target !== undefined) return link(text, target);
    if (url) return link(url, url);
    if (file) return link(file, `http://${file}`);
    if (key && workspace.records.has(key)) return link(key, `${SITE}/issue/${key}`);
    if (bracket) return `\\${bracket}`;
    return wrap ? ' ' : match;
  });
  return { description: rewritten.trim() || null, mentions };
}
