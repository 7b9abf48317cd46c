import type { Value } from '../../model/issue.js';
import type { Write } from '../../model/marker.js';
import type { Addressed } from './delivery.js';
import type { Step } from './places/place.js';
import type { Site } from './site.js';

interface Errand {
  delivery: Addressed;
  /** Null for our own label, which mirrors no field. */
  write: Write | null;
  step: Step;
}

/** Sends the writes that are mutations of their own, and puts our label back where it is missing. */
export async function deliverSteps({ client, labels, places }: Site, deliveries: readonly Addressed[]): Promise<void> {
  const stepwise = deliveries.flatMap((delivery) =>
    delivery.pending.flatMap((write) => {
      const steps = places.get(write.place)?.steps?.(write, delivery.issue);
      return steps ? { delivery, write, steps } : [];
    }),
  );
  const errands: Errand[] = [
    ...deliveries
      .filter(({ issue }) => !issue.listed)
      .map((delivery) => ({ delivery, write: null, step: labels.step('add', labels.set.ours, delivery.issue.id) })),
    ...stepwise.flatMap(({ delivery, write, steps }) => steps.map((step) => ({ delivery, write, step }))),
  ];
  const returned = new Map<Write | null, Value | undefined>();

  async function send(isDue: (errand: Errand) => boolean): Promise<void> {
    const due = errands.filter(isDue);
    const mutations = due.map(({ step }) => step);
    const results = await client.mutate(mutations, { patient: true });
    for (const [index, { delivery, write, step }] of due.entries()) {
      const { data, error } = results[index] ?? {};
      if (error) delivery.fail(write ? [write] : [], error);
      else if (write && step.takes) delivery.noteTaken(write, step.takes);
      else if (step.returned) returned.set(write, step.returned(data));
    }
  }

  await send(({ step }) => !step.takes);
  await send(({ delivery, write, step }) => step.takes !== undefined && write !== null && delivery.isPending(write));
  for (const { delivery, write } of stepwise) {
    if (delivery.isPending(write)) delivery.land([write], { [write.place]: returned.get(write) ?? write.value });
  }
}
