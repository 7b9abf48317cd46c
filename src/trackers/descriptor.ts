import type { z } from 'zod';
import type { Some } from '../model/group.js';
import type { People } from '../model/people.js';
import type { Environment, ServiceContext, Stamp } from '../model/service.js';
import type { Tracker } from '../model/tracker.js';

export interface TrackerSetup<Options> {
  options: Options;
  /** The project's permanent id. */
  project: string;
  people: People;
  env: Environment;
  context: ServiceContext;
}

/** All that the rest of the program knows of one kind of tracker. Importing a descriptor must load no SDK. */
export interface TrackerDescriptor<Written, Options> {
  /** The value of `type`, and the key under which `people` gives an account. */
  type: string;
  /** Describes that key. */
  account: string;
  /** The options as a configuration gives them. */
  entry: z.ZodType<Written>;
  /** The options with nothing left to fill in, as a run stores them. */
  options: z.ZodType<Options>;
  /** Fills in what defaults to the documents' repository. That is '' for documents on disk. */
  complete(entry: Written, documentsRepository: string): Options;
  /** Where the issues live, such as `acme/shop` or `ENG`. It is part of the ledger's keys. */
  location(options: Options): string;
  /** A name for the secret that is safe in logs and queue names. It throws when the secret is not set. */
  credential(entry: Written, env: Environment): string;
  /** The options that say where the secret is. */
  secretOptions(entry: Written): object;
  /** Listings that are asked for at the same time travel in one request. */
  sharesRequests?: boolean;
  open(setup: TrackerSetup<Options>): Promise<Tracker>;
  /**
   * A stamp for each project's issues, dashboard and offers, in as few requests as can be. All have one credential.
   * Edits from before `since` (epoch milliseconds) need not show.
   */
  poll(setups: Some<TrackerSetup<Options>>, since: number): Promise<Stamp[]>;
}
