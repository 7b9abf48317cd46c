import { jsonReply } from '../reply.js';
import { SlidingWindow } from '../sliding-window.js';
import { unprocessable } from './refusal.js';

const MINUTE_MS = 60_000;
const HOUR_MS = 3_600_000;

const PUBLISHED = {
  pointsPerHour: 5000,
  pointsPerMinute: 2000,
  createsPerMinute: 80,
  createsPerHour: 500,
  primaryForm: 'RATE_LIMITED',
  secondaryForm: 'secondary-403',
  creationForm: 'secondary-403',
};

const CREATING = new Set(['createIssue', 'createPullRequest', 'createLabel', 'addComment']);

const SECONDARY = 'You have exceeded a secondary rate limit. Please wait a few minutes before you try again.';

const primary = (type) => () => jsonReply({ errors: [{ type, message: 'API rate limit already exceeded.' }] });
const secondary = (status) => (waitMs) =>
  jsonReply({ message: SECONDARY }, status, { 'retry-after': String(Math.ceil(waitMs / 1000)) });

/** Every way in which GitHub has been seen to say "slow down", but for `too-quickly`, which fails a single field. */
const FORMS = {
  RATE_LIMITED: primary('RATE_LIMITED'),
  RATE_LIMIT: primary('RATE_LIMIT'),
  'primary-403': () => jsonReply({ message: 'API rate limit exceeded.' }, 403),
  'secondary-403': secondary(403),
  'secondary-429': secondary(429),
  'secondary-200': () => jsonReply({ errors: [{ message: SECONDARY }] }),
};

/** One account's budgets. They are always reported, and enforced only when `settings.rateLimits` is set. */
export class Budget {
  #hours = { graphql: { used: 0, resetAt: 0 }, core: { used: 0, resetAt: 0 } };
  #windows = new Map();

  constructor(world) {
    this.world = world;
  }

  get #figures() {
    return { ...PUBLISHED, ...this.world.settings.rateLimits };
  }

  #window(figure, windowMs) {
    if (!this.#windows.has(figure)) this.#windows.set(figure, new SlidingWindow(0, windowMs));
    return Object.assign(this.#windows.get(figure), { limit: this.#figures[figure] });
  }

  #creationWindows = () => [this.#window('createsPerMinute', MINUTE_MS), this.#window('createsPerHour', HOUR_MS)];

  #hour(resource) {
    const now = this.world.clock.now();
    if (this.#hours[resource].resetAt <= now) {
      this.#hours[resource] = { used: 0, resetAt: Math.ceil((now + HOUR_MS) / 1000) * 1000 };
    }
    return this.#hours[resource];
  }

  status(resource) {
    const { used, resetAt } = this.#hour(resource);
    const limit = this.#figures.pointsPerHour;
    return { limit, used, remaining: limit - used, resetAt };
  }

  headers(resource) {
    const { resetAt, ...counts } = this.status(resource);
    const entries = Object.entries({ ...counts, reset: resetAt / 1000, resource });
    return Object.fromEntries(entries.map(([name, value]) => [`x-ratelimit-${name}`, String(value)]));
  }

  /** Charges a request, or returns the reply that refuses it. */
  charge(resource, { cost, mutation, fields }) {
    if (!this.world.settings.rateLimits) return null;
    const now = this.world.clock.now();
    const { primaryForm, secondaryForm, creationForm } = this.#figures;
    const isRest = resource === 'core';
    if (cost > this.status(resource).remaining) return FORMS[isRest ? 'primary-403' : primaryForm]();

    const [minute, points] = [this.#window('pointsPerMinute', MINUTE_MS), mutation ? 5 : 1];
    const wait = minute.wait(now, points);
    if (wait > 0) return FORMS[isRest ? 'secondary-403' : secondaryForm](wait);

    const creates = creationForm === 'too-quickly' ? 0 : fields.filter((field) => CREATING.has(field)).length;
    const creationWait = creates && Math.max(...this.#creationWindows().map((window) => window.wait(now, creates)));
    if (creationWait > 0) return FORMS[creationForm](creationWait);

    minute.spend(now, points);
    this.#hour(resource).used += cost;
    return null;
  }

  /** Each alias counts as a creation of its own. */
  chargeField(field) {
    if (!this.world.settings.rateLimits || !CREATING.has(field)) return;
    const now = this.world.clock.now();
    const windows = this.#creationWindows();
    if (windows.some((window) => window.wait(now) > 0)) unprocessable('was submitted too quickly');
    for (const window of windows) window.spend(now);
  }
}
