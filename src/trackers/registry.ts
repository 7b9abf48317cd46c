import { z } from 'zod';
import type { Some } from '../model/group.js';
import type { Environment, Stamp } from '../model/service.js';
import type { Tracker } from '../model/tracker.js';
import type { TrackerDescriptor, TrackerSetup } from './descriptor.js';
import { gitea } from './gitea/descriptor.js';
import { github } from './github/descriptor.js';
import { linear } from './linear/descriptor.js';

export const TRACKERS = [github, linear, gitea] as const;

const [first, ...others] = TRACKERS;

/** A tracker as the configuration gives it. */
export const trackerEntry = z.discriminatedUnion('type', [first.entry, ...others.map(({ entry }) => entry)]);
export type TrackerEntry = z.infer<typeof trackerEntry>;

/** A tracker with nothing left to fill in. */
export const trackerOptions = z.discriminatedUnion('type', [first.options, ...others.map(({ options }) => options)]);
export type TrackerOptions = z.infer<typeof trackerOptions>;

const descriptorOf = ({ type }: TrackerEntry): TrackerDescriptor<TrackerEntry, TrackerOptions> =>
  TRACKERS.find((each) => each.type === type) ?? first;

export const openTracker = (setup: TrackerSetup<TrackerOptions>): Promise<Tracker> =>
  descriptorOf(setup.options).open(setup);

export const pollTrackers = (setups: Some<TrackerSetup<TrackerOptions>>, since: number): Promise<Stamp[]> =>
  descriptorOf(setups[0].options).poll(setups, since);

export const trackerSharesRequests = (options: TrackerOptions): boolean =>
  descriptorOf(options).sharesRequests ?? false;

export const completeTracker = (entry: TrackerEntry, documentsRepository: string | null | undefined): TrackerOptions =>
  descriptorOf(entry).complete(entry, documentsRepository ?? '');

/** Names the tracker's apply queue. It throws when the secret is not set. */
export const credentialOf = (entry: TrackerEntry, env: Environment): string =>
  descriptorOf(entry).credential(entry, env);

/** The same tracker, reached with the secret that `own` names: two processes may keep one token in different variables. */
export const reachedAs = (options: TrackerOptions, own: TrackerEntry | undefined): TrackerOptions =>
  own?.type === options.type ? { ...options, ...descriptorOf(own).secretOptions(own) } : options;

/** `acme/shop`, `ENG`. Empty when neither the tracker nor the documents name a repository. */
export const locationOf = (options: TrackerOptions): string => descriptorOf(options).location(options);

/** The ledger keeps what it knows of each address apart. */
export const addressOf = (options: TrackerOptions): string => `${options.type}:${locationOf(options)}`.toLowerCase();
