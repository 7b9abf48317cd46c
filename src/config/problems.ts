import { z } from 'zod';
import { listOf } from '../model/words.js';
import { projectEntry } from './schema.js';
import { suggest } from './suggest.js';

export interface Problem {
  path: readonly PropertyKey[];
  /** What follows the option's name. It quotes no value, which could be a misplaced secret. */
  message: string;
}

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list, such as [a, b]',
  object: 'a mapping of options',
  record: 'a mapping',
};

const SECRET_NAME = /^(?:token|apiKey|key|secret|url|webhook(?:Url)?|password|privateKey)$/i;

const oneOf = (typed: unknown, values: readonly unknown[]): string => {
  const known = values.map(String);
  const hint = typeof typed === 'string' ? suggest(typed, known) : null;
  return `must be ${listOf(known, known.length).replace(/ and (?=\S+$)/, ' or ')}.${hint ? ` ${hint}` : ''}`;
};

function unknownOption(key: string, known: readonly string[]): string {
  const hint = suggest(key, known);
  if (SECRET_NAME.test(key))
    return `is not an option: secrets come only from the environment.${hint ? ` ${hint}` : ''}`;
  if (key in projectEntry.shape && !hint) return 'is not an option here. It belongs directly under a project.';
  return `is not an option. ${hint ?? `The options here are ${listOf(known, 30)}.`}`;
}

function keysOf(schema: unknown): string[] {
  if (schema instanceof z.ZodObject) return Object.keys(schema.shape);
  return schema instanceof z.ZodRecord && schema.keyType instanceof z.ZodEnum ? schema.keyType.options.map(String) : [];
}

/** zod's messages, reworded to follow an option's name. One that a schema sets for itself wins over these. */
export const wording: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys.map((key) => unknownOption(key, keysOf(issue.inst))).join('\n');
    case 'invalid_type':
      return issue.input === undefined ? 'is missing.' : `must be ${KINDS[issue.expected] ?? issue.expected}.`;
    case 'invalid_value':
      return oneOf(issue.input, issue.values);
    case 'invalid_union': {
      if (!(issue.inst instanceof z.ZodDiscriminatedUnion)) return undefined;
      const types = [...(issue.inst._zod.propValues.type ?? [])];
      return oneOf(z.object({ type: z.string() }).safeParse(issue.input).data?.type, types);
    }
    case 'too_small':
      if (issue.origin !== 'number') return 'must not be empty.';
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}.`;
    case 'too_big':
      return `must be at most ${issue.maximum}${issue.origin === 'string' ? ' characters long' : ''}.`;
    case 'invalid_format':
      return issue.format === 'url' ? 'must be an address that starts with https://.' : undefined;
    default:
      return undefined;
  }
};

function problemsIn(issue: z.core.$ZodIssue, above: readonly PropertyKey[]): Problem[] {
  const path = [...above, ...issue.path];
  if (issue.code === 'unrecognized_keys') {
    const messages = issue.message.split('\n');
    return issue.keys.map((key, at) => ({ path: [...path, key], message: messages[at] ?? issue.message }));
  }
  if (issue.code !== 'invalid_union' || issue.errors.length === 0) return [{ path, message: issue.message }];
  // The form that the user meant is the one that fails for more than being the wrong kind of value.
  const meant = issue.errors.find((form) => form.some((each) => each.code !== 'invalid_type' || each.path.length > 0));
  return (meant ?? issue.errors[0] ?? []).flatMap((each) => problemsIn(each, path));
}

/** A mistyped option also leaves the right one missing, so those come first. */
export function problemsOf({ issues }: z.ZodError): Problem[] {
  const rank = ({ message }: Problem) => Number(!message.startsWith('is not an option'));
  return issues.flatMap((issue) => problemsIn(issue, [])).sort((a, b) => rank(a) - rank(b));
}
