import type { Checkup } from '../../model/checkup.js';
import { InputError, ServiceError } from '../../model/errors.js';

/** A missing secret or a refusal is a line of the result, and the other tests go on. */
export async function examine(subject: string, test: () => Checkup[] | Promise<Checkup[]>): Promise<Checkup[]> {
  try {
    return await test();
  } catch (error) {
    if (!(error instanceof InputError || error instanceof ServiceError)) throw error;
    return [{ subject, verdict: 'failed', message: error.message }];
  }
}
