import { type Issue, isSet, type Place, type Value } from '../../model/issue.js';
import type { Write } from '../../model/marker.js';
import type { Addressed } from './delivery.js';
import { type Errand, sendErrands } from './errands.js';
import type { Step } from './places/place.js';
import type { IssueReader } from './reader.js';
import type { Site } from './site.js';

interface StepErrand extends Errand {
  /** Null for our own label, which mirrors no field. */
  write: Write | null;
  mutation: Step;
}

/** Adding to a set or taking from it replaces nothing, and the overdue label is nobody's opinion. */
function guardOf(place: Place, { value, field }: Write, { values }: Issue): Errand['guard'] {
  if (isSet(value) || field === 'overdue') return undefined;
  return { place, isOvertaken: (fresh) => ![values[place.id], value].includes(fresh.values[place.id]) };
}

/** Sends the writes that are mutations of their own, and puts our label back where it is missing. */
export async function deliverSteps(site: Site, reader: IssueReader, deliveries: readonly Addressed[]): Promise<void> {
  const { client, labels, places } = site;
  const stepwise = deliveries.flatMap((delivery) =>
    delivery.pending.flatMap((write) => {
      const place = places.get(write.place);
      if (!place?.steps) return [];
      const { issue } = delivery;
      return { delivery, write, steps: place.steps(write, issue), guard: guardOf(place, write, issue) };
    }),
  );
  const relabel = (delivery: Addressed) => labels.step('add', labels.set.ours, delivery.issue.id);
  const errands: StepErrand[] = [
    ...deliveries.flatMap((delivery) =>
      delivery.issue.listed ? [] : { delivery, write: null, mutation: relabel(delivery) },
    ),
    ...stepwise.flatMap(({ steps, ...errand }) => steps.map((mutation) => ({ ...errand, mutation }))),
  ];
  const returned = new Map<Write | null, Value | undefined>();

  async function send(isDue: (errand: StepErrand) => boolean): Promise<void> {
    const due = errands.filter(isDue);
    const results = await sendErrands(client, reader, due);
    for (const [index, { delivery, write, mutation: step }] of due.entries()) {
      const { data, error } = results[index] ?? {};
      if (error) delivery.fail(write ? [write] : [], error);
      else if (write && step.takes) delivery.noteTaken(write, step.takes);
      else if (step.returned) returned.set(write, step.returned(data));
    }
  }

  await send(({ mutation }) => !mutation.takes);
  await send(({ delivery, write, mutation }) => Boolean(mutation.takes && write && delivery.isPending(write)));
  for (const { delivery, write } of stepwise) {
    if (delivery.isPending(write)) delivery.land([write], { [write.place]: returned.get(write) ?? write.value });
  }
}
