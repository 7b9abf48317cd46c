import { lstatSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import pLimit from 'p-limit';
import { channelName } from '../channels/descriptor.js';
import type { ChannelOptions } from '../channels/registry.js';
import { openChannel } from '../channels/registry.js';
import type { Config } from '../config/config.js';
import { DAY_MS, dayIn } from '../model/day.js';
import { InputError, messageOf, ServiceError } from '../model/errors.js';
import { groupBy } from '../model/group.js';
import { hashOf } from '../model/marker.js';
import { emptyResult } from '../model/run.js';
import { listOf } from '../model/words.js';
import { wantsProject } from '../reports/digest/filters.js';
import { hasCode, StateFolderError } from '../state/state-folder.js';
import type { Services } from './project.js';
import { selectProjects } from './selection.js';

const HEADINGS = { alerts: 'Needs attention', recovered: 'Back to normal' };

/** Bad input is for the person who gave it. Any other error that ends a run has kept its digest from being sent. */
export const isOutage = (error: unknown): boolean =>
  error instanceof StateFolderError || !(error instanceof InputError);

/**
 * Tells the channels that debtsync cannot run, and later that it can again, without the ledger: that may be what
 * failed. An empty file in the temporary folder says that a channel has been told, so that neither a retry nor a
 * restart repeats the alert. It never throws, since the failure that it reports matters more.
 */
export class OutageAlert {
  readonly #config: Config;
  readonly #services: Services;
  readonly #projects: readonly string[] | undefined;
  /** The files that could not be written. This process still remembers. */
  readonly #unwritten = new Set<string>();
  readonly #inOrder = pLimit(1);

  constructor(config: Config, services: Services, projects?: readonly string[]) {
    this.#config = config;
    this.#services = services;
    this.#projects = projects;
  }

  /** Once for an outage, and again as often as the channel takes reminders. */
  raise(problem: string): Promise<void> {
    return this.#forEachChannel(async (channel, file, projects) => {
      const age = Math.abs(Date.now() - (this.#toldAt(file) ?? Date.now()));
      if (channel.remindEveryDays > 0 && age >= channel.remindEveryDays * DAY_MS) this.#forget(file);
      if (!this.#claim(file)) return;
      await this.#send(channel, projects, 'alerts', `debtsync cannot run. ${problem}`).catch((error: unknown) => {
        if (!(error instanceof ServiceError && error.mayHaveLanded)) this.#forget(file);
        throw error;
      });
    });
  }

  /** Tells only the channels that had the alert. */
  clear(): Promise<void> {
    return this.#forEachChannel(async (channel, file, projects) => {
      if (this.#forget(file)) await this.#send(channel, projects, 'recovered', 'debtsync can run again.');
    });
  }

  #forEachChannel(task: (channel: ChannelOptions, file: string, projects: string[]) => Promise<void>): Promise<void> {
    const { channels, root, file } = this.#config;
    const { env, context } = this.#services;
    const tell = async ([name, alike]: [string, [ChannelOptions, ...ChannelOptions[]]]) => {
      const projects = selectProjects(this.#config, this.#projects)
        .entries.filter((entry) => {
          const project = { ...emptyResult(entry.name), organizationEntry: entry.organization && entry.name };
          return alike.some((channel) => wantsProject(channel, project));
        })
        .map((entry) => entry.name);
      const path = join(env.TMPDIR || tmpdir(), `debtsync-outage-${hashOf(`${join(root, basename(file))}\n${name}`)}`);
      if (projects.length > 0) await task(alike[0], path, projects);
    };
    const complain = (error: unknown) => context.logger.warn({}, `A channel could not be told: ${messageOf(error)}`);
    return this.#inOrder(async () => {
      await Promise.all([...groupBy(channels, channelName)].map((each) => tell(each).catch(complain)));
    });
  }

  async #send(channel: ChannelOptions, projects: string[], kind: keyof typeof HEADINGS, text: string): Promise<void> {
    const { env, context } = this.#services;
    const now = context.clock.now();
    const today = dayIn(this.#config.timezone, now);
    const entry = { line: [{ text: text.replace(/\s+/g, ' ').slice(0, 500) }], projects, rule: null, item: null };
    const digest = {
      today,
      title: `Debt digest for ${listOf(projects)}`,
      headline: kind === 'alerts' ? 'debtsync cannot run' : 'debtsync can run again',
      sections: [{ kind, heading: HEADINGS[kind], entries: [entry], most: 1 }],
      footer: today,
    };
    await openChannel(channel, env, context).send(digest, hashOf(`${kind}\n${now}\n${channelName(channel)}`));
  }

  #toldAt(file: string): number | null {
    try {
      return lstatSync(file).mtimeMs;
    } catch {
      return null;
    }
  }

  /** False if the channel has been told. Of several processes at once, only one creates the file. */
  #claim(file: string): boolean {
    if (this.#unwritten.has(file)) return false;
    try {
      writeFileSync(file, '', { flag: 'wx' });
    } catch (error) {
      if (hasCode(error, 'EEXIST')) return false;
      this.#unwritten.add(file);
    }
    return true;
  }

  /** True if the channel had been told. */
  #forget(file: string): boolean {
    try {
      rmSync(file);
      return true;
    } catch {
      return this.#unwritten.delete(file);
    }
  }
}
