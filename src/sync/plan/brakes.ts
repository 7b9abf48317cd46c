import type { TrackerProfile } from '../../model/tracker.js';
import {
  applyBrakes,
  type Brake,
  limitBrake,
  lossBrake,
  publicBrake,
  renamedBrake,
  runLimitBrake,
  staleBrake,
} from '../../reconcile/brakes.js';
import type { Plan } from '../../reconcile/plan.js';
import type { FormerName } from '../../reconcile/renamed.js';
import { openHost } from '../../sources/registry.js';
import { consentedCreates } from '../onboarding/consent.js';
import type { Project } from '../project.js';
import type { ProjectContext } from './context.js';

/** Documents that come from no known repository are taken to be as public as their owner makes them. */
export async function arePrivate(
  context: Pick<ProjectContext, 'snapshot' | 'project' | 'env' | 'context'>,
): Promise<boolean> {
  const { isPrivate, repository } = context.snapshot;
  if (isPrivate !== null || repository === null) return isPrivate === true;
  return (await openHost(context.project.entry.host, context)).isPrivate(repository);
}

/** Without `--project`, the command that a brake suggests would lift it for a whole organisation. */
function applyWithin(plan: Plan, { ref }: Project, brakes: readonly Brake[]): Plan {
  const narrowed = (brake: Brake): Brake => ({
    ...brake,
    objects: (...counts) =>
      brake.objects(...counts)?.replace(/"debtsync sync [^"]*/, `$& --project ${ref.name}`) ?? null,
  });
  return applyBrakes(plan, ref.repository === null ? brakes : brakes.map(narrowed));
}

/** The run's limit comes last, so that creates which another brake holds take none of it. */
async function withinRunLimit(plan: Plan, { config, run, project, runLimit }: ProjectContext): Promise<Plan> {
  const count = plan.steps.filter(
    ({ change, isApproved }) => change.type === 'create' && change.outcome === 'planned' && !isApproved,
  ).length;
  if (config.limits.creates === undefined || count === 0) return plan;
  const limit = Math.max(config.limits.creates, run.overrides.allowCreates ?? 0);
  return applyWithin(plan, project, [runLimitBrake(limit, await runLimit.claim(run, project.ref.id, count, limit))]);
}

export async function brake(plan: Plan, context: ProjectContext, tracker: TrackerProfile, former: FormerName | null) {
  const { entry } = context.project;
  const { overrides } = context.run;
  const mayLeak = tracker.isPublic && !entry.allowPublic && !overrides.allowPublic && plan.steps.length > 0;
  const agreed = await consentedCreates(plan.steps, context);
  const steps = plan.steps.map((step) => (agreed.has(step) ? { ...step, isApproved: true as const } : step));
  const creates = limitBrake('create', overrides.allowCreates ?? entry.limits.creates);
  const braked = applyWithin({ ...plan, steps }, context.project, [
    staleBrake(plan, overrides),
    publicBrake(mayLeak && (await arePrivate(context)) ? tracker.name : null),
    renamedBrake(former, overrides),
    ...plan.losses.map((loss) => lossBrake(loss, overrides)),
    // What the team agreed to uses none of the limit, so an item that was added since is not held for it.
    { ...creates, objects: (count, approved) => creates.objects(count, approved - agreed.size) },
    limitBrake('close', overrides.allowCloses ?? entry.limits.closes),
    limitBrake('reopen', overrides.allowReopens ?? entry.limits.reopens),
    limitBrake('update', overrides.allowUpdates ?? entry.limits.updates),
  ]);
  return withinRunLimit(braked, context);
}
