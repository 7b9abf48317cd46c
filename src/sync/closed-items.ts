import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { idKey } from '../documents/fields/ids.js';
import { closingReferencesIn } from '../findings/closing-references.js';
import { InputError, messageOf, ServiceError } from '../model/errors.js';
import { type Finding, runFinding } from '../model/finding.js';
import { markerOf } from '../model/issue.js';
import type { Item } from '../model/item.js';
import type { Environment } from '../model/service.js';
import { isOrganizationProject } from '../reconcile/ownership.js';
import { completeTracker, credentialOf, locationOf, openTracker, type TrackerOptions } from '../trackers/registry.js';
import type { Services } from './project.js';
import type { ReadProject } from './workspace.js';

export interface ClosedItems {
  /** The reference by which the change closes the item's issue. */
  closedAs: (item: Item) => string | undefined;
  /** That the tracker could not be asked. */
  findings: Finding[];
}

const pullRequestEvent = z.object({
  pull_request: z.object({ title: z.string().nullish(), body: z.string().nullish() }),
});

/** In GitHub Actions, the title and description of the pull request. */
async function descriptionOf({ GITHUB_EVENT_PATH: path }: Environment): Promise<string[]> {
  if (!path) return [];
  try {
    const { title, body } =
      pullRequestEvent.safeParse(JSON.parse(await readFile(path, 'utf8'))).data?.pull_request ?? {};
    return [title ?? '', body ?? ''];
  } catch (error) {
    throw new InputError(`GITHUB_EVENT_PATH names ${path}, which cannot be read: ${messageOf(error)}.`);
  }
}

function hasSecret(tracker: TrackerOptions, env: Environment): boolean {
  try {
    return Boolean(credentialOf(tracker, env));
  } catch (error) {
    if (error instanceof InputError || error instanceof ServiceError) return false;
    throw error;
  }
}

/**
 * Finds the items whose issues a change closes. The documents tell by an item's issue field or ID. For other issues
 * the tracker's markers do, and it is asked only if the change closes one and its secret is set.
 */
export async function closedItemsOf(
  { entry, snapshot, people }: ReadProject,
  items: readonly Item[],
  commitMessages: readonly string[],
  { env, context }: Services,
): Promise<ClosedItems> {
  const tracker = entry?.tracker ? completeTracker(entry.tracker, entry.repository ?? snapshot.repository) : null;
  // `#12` is the checkout's own repository in a commit, and the tracker's in a document.
  const issuesAt = (tracker && 'repository' in tracker && locationOf(tracker)) || snapshot.repository || '';
  const inFull = (ref: string, repository: string) => (ref.startsWith('#') ? repository + ref : ref).toLowerCase();
  const written = [...commitMessages, ...(await descriptionOf(env))].flatMap(closingReferencesIn);
  const byIssue = new Map(written.map((ref) => [inFull(ref, snapshot.repository ?? issuesAt), ref]));
  const byId = new Map(written.flatMap((ref) => (ref.includes('#') ? [] : [[idKey(ref), ref] as const])));
  const stated = ({ issue, id }: Item) =>
    (issue ? byIssue.get(inFull(issue.ref, issuesAt)) : undefined) ?? (id ? byId.get(idKey(id)) : undefined);

  const known = new Set(items.map(stated));
  const unknown = [...byIssue].filter(([, ref]) => !known.has(ref));
  const byKey = new Map<string, string>();
  const closed: ClosedItems = { closedAs: (item) => stated(item) ?? byKey.get(item.key), findings: [] };
  if (!entry || !tracker || unknown.length === 0 || locationOf(tracker) === '' || !hasSecret(tracker, env))
    return closed;
  try {
    const opened = await openTracker({ options: tracker, project: entry.name, people, env, context });
    const issues = await opened.resolve(unknown.map(([full]) => full));
    for (const [full, ref] of unknown) {
      const issue = issues.get(full);
      const marker = issue && markerOf(issue);
      const isInHere = marker?.home?.repository === snapshot.repository?.toLowerCase();
      const isOurs =
        marker &&
        (entry.organization ? isOrganizationProject(marker.project) && isInHere : marker.project === entry.name);
      if (isOurs) byKey.set(marker.key, ref);
    }
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    const message = `The tracker could not say whose issues this change closes. ${error.message}`;
    closed.findings.push({ ...runFinding('tracker-limited', {}, message), severity: 'info' });
  }
  return closed;
}
