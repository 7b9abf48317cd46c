import { ServiceError } from '../../model/errors.js';
import type { Step } from '../../reconcile/step.js';
import { openHost } from '../../sources/registry.js';
import type { ProjectContext } from '../plan/context.js';
import { consentedIn, consentHash } from './description.js';
import { ONBOARDING_BRANCH } from './onboard.js';

/** The creates that the team agreed to by merging its onboarding pull request. No limit on creates counts them. */
export async function consentedCreates(steps: readonly Step[], context: ProjectContext): Promise<Set<Step>> {
  const { entry, repository, tracker } = context.project;
  const creates = steps.filter(({ change }) => change.type === 'create');
  const mayBeHeld = creates.length > (context.config.limits.creates === undefined ? entry.limits.creates : 0);
  if (!mayBeHeld || !entry.organization?.onboarding || repository === null || !tracker) return new Set();
  const onboarding = (await openHost(entry.host, context)).onboarding({ repository, branch: ONBOARDING_BRANCH });
  const pullRequest = await onboarding.find().catch((error: unknown) => {
    // A token that may not read pull requests has opened none.
    if (error instanceof ServiceError && error.kind === 'auth') return null;
    throw error;
  });
  const consented = pullRequest?.state === 'merged' ? consentedIn(pullRequest) : new Set<string>();
  return new Set(creates.filter(({ change }) => consented.has(consentHash(change.item, tracker))));
}
