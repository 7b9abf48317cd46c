import type { Value } from '../../../model/issue.js';
import { oneLine } from '../../../model/words.js';
import { textOf } from '../../forge/body.js';
import { asText, shapeBody } from '../../forge/text.js';
import { defuseText, dialectAt } from '../defuse.js';
import { type GitHubField } from './field.js';

const TITLE_LIMIT = 256;

export function titleField(host: string): GitHubField {
  const initial = (value: Value) => ({ title: asText(value) ?? '' });
  return {
    id: 'title',
    field: 'title',
    name: 'the title',
    shape: (value) => oneLine(defuseText(asText(value) ?? '', host), TITLE_LIMIT),
    read: ({ title }) => title,
    initial,
    replacement: initial,
  };
}

export function bodyField(host: string): GitHubField {
  const initial = (value: Value) => ({ text: asText(value) ?? '' });
  return {
    id: 'body',
    field: 'body',
    name: 'the text',
    shape: (value) => shapeBody(value, dialectAt(host)),
    read: (_node, body) => (body.region === null ? undefined : textOf(body)),
    initial,
    replacement: initial,
  };
}
