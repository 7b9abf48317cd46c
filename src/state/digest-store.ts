import { z } from 'zod';
import { DAY_MS } from '../model/day.js';
import type { Ledger } from '../model/ledger.js';
import { hashOf } from '../model/marker.js';
import {
  type ChannelMemory,
  type ChannelMemoryUpdate,
  knownAlert,
  knownChannel,
  knownProject,
} from '../reports/digest/memory.js';
import { parseStored } from './stored.js';

const TABLE = 'digests';
const VERSION = 1;

/** Every run renews the rows that it uses. The others belong to channels, projects and runs that are gone. */
const KEPT_MS = { run: 7 * DAY_MS, memory: 120 * DAY_MS };

const rowSchema = z.object({ version: z.number(), expiresAt: z.number(), value: z.unknown() });
type DigestRow = z.infer<typeof rowSchema>;

/** `sending` is written before the request, and stays if nobody learns how that ended. */
const deliverySchema = z.enum(['sending', 'sent']);
export type DeliveryState = z.infer<typeof deliverySchema>;

/**
 * What each channel has been told, in the ledger. Each project and each alert has its own row, so runs of
 * different projects can report at once. A row that is damaged, or of another version, counts as absent.
 */
export class DigestStore {
  readonly #ledger: Ledger;
  readonly #rows: ReadonlyMap<string, DigestRow | undefined>;

  private constructor(ledger: Ledger, texts: ReadonlyMap<string, string>) {
    this.#ledger = ledger;
    this.#rows = new Map([...texts].map(([key, text]) => [key, parseStored(rowSchema, text)]));
  }

  static async open(ledger: Ledger): Promise<DigestStore> {
    return new DigestStore(ledger, await ledger.readTable(TABLE));
  }

  recall(channel: string): ChannelMemory {
    return {
      channel: this.#read(channel, 'channel', knownChannel).get('') ?? null,
      projects: this.#read(channel, 'project', knownProject),
      alerts: this.#read(channel, 'alert', knownAlert),
    };
  }

  delivery(channel: string, runId: string): DeliveryState | undefined {
    return this.#read(channel, 'run', deliverySchema).get(runId);
  }

  /** One write, so that a run is never marked as sent without what it told. */
  async remember(
    channel: string,
    now: number,
    update: Partial<ChannelMemoryUpdate>,
    run?: { id: string; delivery: DeliveryState | null },
  ): Promise<void> {
    const row = (kind: string, name: string, value: unknown): [string, string | null] => {
      const expiresAt = now + (kind === 'run' ? KEPT_MS.run : KEPT_MS.memory);
      return [
        prefixOf(channel, kind) + name,
        value === null ? null : JSON.stringify({ version: VERSION, expiresAt, value }),
      ];
    };
    const rows = [
      ...(update.channel ? [row('channel', '', update.channel)] : []),
      ...[...(update.projects ?? [])].map(([name, project]) => row('project', name, project)),
      ...[...(update.alerts ?? [])].map(([cause, alert]) => row('alert', cause, alert)),
      ...(run ? [row('run', run.id, run.delivery)] : []),
    ];
    if (rows.length > 0) await this.#ledger.write(TABLE, Object.fromEntries(rows));
  }

  /** Call it before any `remember`. What was read stays in use, so a project that runs rarely loses nothing. */
  async prune(now: number): Promise<void> {
    const expired = [...this.#rows].filter(([, row]) => !row || row.expiresAt <= now);
    if (expired.length > 0) await this.#ledger.write(TABLE, Object.fromEntries(expired.map(([key]) => [key, null])));
  }

  #read<Value>(channel: string, kind: string, schema: z.ZodType<Value>): Map<string, Value> {
    const prefix = prefixOf(channel, kind);
    const values = new Map<string, Value>();
    for (const [key, row] of this.#rows) {
      const value = key.startsWith(prefix) && row?.version === VERSION ? schema.safeParse(row.value).data : undefined;
      if (value !== undefined) values.set(key.slice(prefix.length), value);
    }
    return values;
  }
}

const prefixOf = (channel: string, kind: string): string => `${hashOf(channel)}/${kind}/`;
