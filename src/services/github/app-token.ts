import signAppJwt from 'universal-github-app-jwt';
import type { Clock } from '../../model/service.js';
import type { AppSecret } from './credential.js';

/** GitHub's tokens last an hour. Counting from our own clock is safe however far it is from GitHub's. */
const RENEW_AFTER_MS = 50 * 60_000;

/** An installation's token, fetched when first needed and renewed before it expires. */
export class AppToken {
  #current: { token: Promise<string>; renewAt: number } | null = null;

  get(app: AppSecret, clock: Clock, exchange: (jwt: string) => Promise<string>): Promise<string> {
    if (this.#current && clock.now() < this.#current.renewAt) return this.#current.token;
    // GitHub checks the JWT against the time of day, so it is not dated by `clock`, which may be a simulation's.
    const token = signAppJwt({ id: app.id, privateKey: app.privateKey })
      .then((jwt) => exchange(jwt.token))
      .catch((error: unknown) => {
        this.forget();
        throw error;
      });
    this.#current = { token, renewAt: clock.now() + RENEW_AFTER_MS };
    return token;
  }

  forget(): void {
    this.#current = null;
  }
}
