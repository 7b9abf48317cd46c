import { Counter, collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import type { ServiceContext } from '../../src/model/service.js';
import type { ProjectRecord, RunRecord } from '../../src/state/run-history.js';
import { isNamed } from '../../src/sync/selection.js';
import type { Runtime } from '../runtime.js';

/** Counters are this process's own. Gauges are read from the ledger and the queues, and are alike on every replica. */
export class Metrics {
  readonly #registry = new Registry();
  readonly contentType = this.#registry.contentType;
  readonly #requests = this.#counter('requests_total', 'HTTP requests to outside services.', ['service', 'outcome']);
  readonly #runs = this.#counter('runs_total', 'Runs that ended in this process.', ['state']);

  constructor() {
    collectDefaultMetrics({ register: this.#registry });
  }

  readonly countRequest: ServiceContext['countRequest'] = (service, outcome) =>
    this.#requests.inc({ service, outcome });

  countRun(state: RunRecord['state']): void {
    this.#runs.inc({ state });
  }

  /** While Redis is away the gauges are left out: a stale figure would hide the outage. */
  async render(runtime: Runtime, nextSlots: ReadonlyMap<string, number | null>): Promise<string> {
    const shared = new Registry();
    if (runtime.redisProblem === null) await runtime.unlessRedisFails(measure(shared, runtime, nextSlots), 0);
    return Registry.merge([shared, this.#registry]).metrics();
  }

  #counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name: `debtsync_${name}`, help, labelNames, registers: [this.#registry] });
  }
}

type GaugeSample = readonly [label: string, value: number | null | undefined];

async function measure(
  registry: Registry,
  { history, runner }: Runtime,
  nextSlots: ReadonlyMap<string, number | null>,
) {
  const gauge = (name: string, help: string, label: string, samples: Iterable<GaugeSample>) => {
    const metric = new Gauge({ name: `debtsync_${name}`, help, labelNames: [label], registers: [registry] });
    for (const [key, value] of samples) if (typeof value === 'number') metric.set({ [label]: key }, value);
  };
  const names = [...nextSlots.keys()];
  // A project that has left the configuration must not go on raising alerts.
  const projects = (await history.projects()).filter(
    ({ name, entry }) => entry === null || isNamed({ name, entry }, names),
  );
  const perProject = (name: string, help: string, valueOf: (project: ProjectRecord) => GaugeSample[1]) =>
    gauge(
      name,
      help,
      'project',
      projects.map((each) => [each.name, valueOf(each)]),
    );

  perProject(
    'last_success_timestamp_seconds',
    'The end of the last complete run; 0 if none.',
    ({ succeededAt }) => (succeededAt ?? 0) / 1000,
  );
  perProject('last_run_complete', '1 if the last run was complete.', ({ problem }) => Number(problem === null));
  perProject('open_items', 'Items that are neither done nor dropped.', ({ counts }) => counts?.open);
  perProject('overdue_items', 'Items past their target.', ({ counts }) => counts?.overdue);
  perProject('drifted_items', 'Items with drift or a conflict.', ({ counts }) => counts?.drifted);
  const slots = [...nextSlots].map(([name, slot]): GaugeSample => [name, slot === null ? null : slot / 1000]);
  gauge('next_run_timestamp_seconds', 'When the entry is next due.', 'entry', slots);
  gauge('queue_depth', 'Jobs that are waiting or in hand.', 'queue', await runner.depths());
}
