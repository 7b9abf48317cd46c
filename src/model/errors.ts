/** Bad usage, configuration or input. The message names the option or file, and is all that the user sees. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

export type ServiceErrorKind =
  /** Come back at `retryAt`. It costs no attempt. */
  | 'throttled'
  /** A time-out, a dropped connection or a server error: worth another attempt. */
  | 'transient'
  /** The credential is wrong, or lacks a scope. */
  | 'auth'
  | 'not-found'
  /** Asking again would get the same answer. */
  | 'permanent';

/** An outside service failed. The message says which, and what to do; it never holds a secret. */
export class ServiceError extends Error {
  override readonly name = 'ServiceError';
  readonly kind: ServiceErrorKind;
  /** Epoch milliseconds. */
  readonly retryAt: number | null;

  constructor(kind: ServiceErrorKind, message: string, options: { retryAt?: number } = {}) {
    super(message);
    this.kind = kind;
    this.retryAt = options.retryAt ?? null;
  }

  /** Every other kind is an answer from the service, and so proves that the write did not happen. */
  get mayHaveLanded(): boolean {
    return this.kind === 'transient';
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
