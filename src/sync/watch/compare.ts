import { InputError } from '../../model/errors.js';
import { hashOf } from '../../model/marker.js';
import { ProjectState } from '../../state/project-state.js';
import { type WatchedPart, watchStoreIn } from '../../state/watch-store.js';
import { openTracker } from '../../trackers/registry.js';
import { newRun } from '../handlers.js';
import { openProject } from '../open-project.js';
import { readProject, type SyncDeps } from '../plan/context.js';
import { FetchedIssues } from '../plan/fetch.js';
import type { Project } from '../project.js';
import { fingerprintOfDocuments, fingerprintOfIssues, NOTHING_SEEN } from './fingerprint.js';

/** A mistake counts as a state of the documents: making it and mending it are both changes. */
async function documentsNow(deps: SyncDeps, central: Project): Promise<string> {
  try {
    const { project, source } = await openProject(central, { ...deps, ledger: undefined });
    return fingerprintOfDocuments(await readProject(deps, newRun(deps.context.clock.now(), null, {}), project, source));
  } catch (error) {
    if (error instanceof InputError) return hashOf(error.message);
    throw error;
  }
}

async function issuesNow({ config, env, context, ledger }: SyncDeps, { ref, tracker: options }: Project) {
  if (!options) return NOTHING_SEEN.issues;
  const state = ProjectState.of(ledger, ref, options);
  const fetched = new FetchedIssues(
    await openTracker({ options, project: ref.id, people: config.people, env, context }),
  );
  await fetched.fetchKnown([...(await state.links.all()).keys(), ...(await state.dashboardIds())]);
  return fingerprintOfIssues(ref.id, [...fetched.all, ...fetched.dashboards]);
}

/**
 * Whether these parts differ from what the project's last sync saw. Most that move a stamp do not: a commit of code, a
 * comment, a write of our own. The caller must hold the project's lease.
 */
export async function hasChanged(deps: SyncDeps, project: Project, parts: readonly WatchedPart[]): Promise<boolean> {
  const { seen } = watchStoreIn(deps.ledger);
  const last = (await seen.get(project.ref.id)) ?? NOTHING_SEEN;
  const documents = parts.includes('documents') ? await documentsNow(deps, project) : last.documents;
  if (documents === last.documents) return parts.includes('issues') && (await issuesNow(deps, project)) !== last.issues;
  // A sync that stops early, as for a repository that has not joined, notes nothing itself.
  await seen.write([[project.ref.id, { ...last, documents }]]);
  return true;
}
