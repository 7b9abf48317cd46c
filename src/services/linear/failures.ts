import { z } from 'zod';
import { ServiceError, type ServiceErrorKind } from '../../model/errors.js';
import { type LinearSecret, TOKEN_EXPIRY } from './credential.js';

const graphError = z.object({
  message: z.string(),
  path: z.array(z.union([z.string(), z.number()])).nullish(),
  extensions: z
    .object({ code: z.string().nullish(), type: z.string().nullish(), userPresentableMessage: z.string().nullish() })
    .nullish(),
});
type LinearGraphError = z.infer<typeof graphError>;

/** What the SDK keeps of an answer that it throws for. Its own classes go by `type` alone, which may be missing. */
export const refusedAnswer = z.object({
  status: z.number(),
  headers: z.custom<Headers>(),
  errors: z.array(graphError).catch([]),
});
export type RefusedAnswer = z.infer<typeof refusedAnswer>;

/** The refusals that a caller can do something about. */
type Reason = 'taken' | 'plan-limit' | 'label';

interface Details {
  reason?: Reason | undefined;
  field?: string | undefined;
  retryAt?: number;
}

export class LinearFailure extends ServiceError {
  readonly reason: Reason | undefined;
  /** The top-level field or alias that failed, where Linear names it. */
  readonly field: string | undefined;

  constructor(kind: ServiceErrorKind, message: string, details: Details = {}) {
    super(kind, message, details);
    this.reason = details.reason;
    this.field = details.field;
  }
}

/** Linear rejected something in the request, so the rest may succeed without it. */
export const isRejection = ({ kind }: ServiceError): boolean => kind === 'permanent' || kind === 'not-found';

export const hasReason = (error: unknown, reason: Reason): boolean =>
  error instanceof LinearFailure && error.reason === reason;

/** A service's failure as a value. Anything else is a fault of ours, and is thrown on. */
export function asFailure(error: unknown): ServiceError {
  if (error instanceof ServiceError) return error;
  throw error;
}

const PLAN_LIMIT =
  "The Linear workspace has reached its plan's limit, which on the free plan is 250 issues, closed ones included. " +
  'Archive some issues or upgrade the plan, and the next run creates the rest.';

const tagOf = (error: LinearGraphError | undefined): string =>
  `${error?.extensions?.code ?? ''} ${error?.extensions?.type ?? ''}`.toLowerCase().replaceAll('_', ' ');

/** Throttling comes as HTTP 400, so the status alone does not show it. */
export const isThrottled = ({ status, errors }: RefusedAnswer): boolean =>
  status === 429 || errors.some((error) => tagOf(error).includes('ratelimited'));

function wordsOf({ message, extensions }: LinearGraphError): string {
  const detail = extensions?.userPresentableMessage;
  return detail && detail !== message ? `${message}: ${detail}` : message;
}

export function failureOf(
  { status, errors: [first] }: RefusedAnswer,
  key: LinearSecret & { variable: string },
): LinearFailure {
  const tag = tagOf(first);
  const words = first ? wordsOf(first) : `HTTP ${status}`;
  // A key as short as a word is no real one, and hiding it would only garble the message.
  const said = (key.value.length < 16 ? words : words.replaceAll(key.value, '***')).slice(0, 300).replace(/\.?$/, '.');
  const field = first?.path?.[0]?.toString();
  const refused = (advice: string) =>
    new LinearFailure('auth', `Linear refused the key in ${key.variable}: ${said} ${advice}`, { field });
  const answered = (kind: ServiceErrorKind, reason?: Reason) =>
    new LinearFailure(kind, `Linear answered: ${said}`, { field, reason });

  if (tag.includes('usage limit')) return new LinearFailure('permanent', PLAN_LIMIT, { field, reason: 'plan-limit' });
  if (status === 401 || tag.includes('authentication')) {
    return refused(key.kind === 'accessToken' ? TOKEN_EXPIRY : 'Check that it is right and not revoked.');
  }
  if (status === 403 || tag.includes('forbidden')) return refused('It needs read and write access to the team.');
  if (/conflict on insert|already exists|duplicate label|not unique/i.test(said)) return answered('permanent', 'taken');
  if (status >= 500 || status === 408 || /internal|lock timeout|network/.test(tag)) return answered('transient');
  if (first)
    return answered(
      /entity not found/i.test(said) ? 'not-found' : 'permanent',
      /label/i.test(said) ? 'label' : undefined,
    );
  if (status === 413) return answered('permanent');
  const kind = status < 300 ? 'transient' : 'permanent';
  return new LinearFailure(kind, `Linear's address gave ${said.slice(0, -1)} and no GraphQL answer. Check apiUrl.`);
}
