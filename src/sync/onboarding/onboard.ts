import { REPOSITORY_FILE } from '../../config/repository-config.js';
import { withSeverities } from '../../findings/severities.js';
import { type Finding, runFinding } from '../../model/finding.js';
import { markerOf } from '../../model/issue.js';
import { emptyResult, type ProjectResult } from '../../model/run.js';
import type { SourceFile } from '../../model/source.js';
import { countOf } from '../../model/words.js';
import type { Host, Onboarding, OnboardingPullRequest, RemoteSource } from '../../sources/descriptor.js';
import { openHost } from '../../sources/registry.js';
import { ProjectState } from '../../state/project-state.js';
import { RepositoryMemory } from '../../state/repository-memory.js';
import { openTracker } from '../../trackers/registry.js';
import type { Run } from '../handlers.js';
import { KnownRepositories, MISSED_FOR_MS } from '../known-repositories.js';
import { readsOwnConfig } from '../open-project.js';
import type { SyncDeps } from '../plan/context.js';
import type { Project } from '../project.js';
import { consentedIn, describe, TITLE } from './description.js';
import { type Preview, previewOf, previewOfBranch, underFile } from './preview.js';
import { type Candidates, fileFor, findCandidates, proposeDocuments } from './proposal.js';

/** Not under `debtsync/`, which a branch named `debtsync` would block. */
export const ONBOARDING_BRANCH = 'debtsync-onboarding';
const PULL_REQUESTS_PER_RUN = 10;

/** A repository that has no `debtsync.yaml`, on one night. */
interface OnboardingContext extends SyncDeps {
  run: Run;
  project: Project;
  repository: string;
  source: RemoteSource;
  host: Host;
  pullRequests: Onboarding;
}

const notice = (subject: string, message: string): Finding => runFinding('onboarding', {}, message, subject);

async function isInLedger({ ledger }: SyncDeps, { ref, entry, tracker }: Project): Promise<boolean> {
  if (!tracker) return new KnownRepositories(ledger, entry).has(ref);
  return (await ProjectState.of(ledger, ref, tracker).links.all()).size > 0;
}

async function isInTracker({ config: { people }, env, context }: SyncDeps, { ref, tracker: options }: Project) {
  if (!options) return false;
  const tracker = await openTracker({ options, project: ref.id, people, env, context });
  await tracker.describe();
  return (await tracker.listOurs()).some((issue) => markerOf(issue)?.project === ref.id);
}

/** Whether a repository without the file was synced before onboarding was turned on, and so needs none. */
export async function isAlreadySynced(deps: SyncDeps, project: Project): Promise<boolean> {
  return (await isInLedger(deps, project)) || isInTracker(deps, project);
}

function outcomeOf(preview: Preview): string {
  if (preview.kind === 'broken') return `Its file has a mistake. ${preview.error.message.split('\n')[0]}`;
  return `It lists ${countOf(preview.wanted.length, 'open item')}.`;
}

const awaiting = ({ repository }: OnboardingContext, url: string, preview: Preview): Finding =>
  notice('open', `${repository} is synced once its team merges ${url}. ${outcomeOf(preview)}`);

/** Rewrites the description of the open pull request, if what it says is no longer true. */
async function follow(context: OnboardingContext, pullRequest: OnboardingPullRequest): Promise<Finding> {
  const { project, repository, host, source, config } = context;
  // A description of a later version is not ours to rewrite.
  consentedIn(pullRequest);
  const branch = host.source({ repository, branch: ONBOARDING_BRANCH, patterns: [] });
  const edits = { source: branch, paths: pullRequest.paths };
  const preview = await previewOfBranch(project, source, edits, readsOwnConfig(config, project));
  // A browser saves a description with CR LF line endings.
  const old = pullRequest.body.replaceAll('\r\n', '\n');
  const body = describe(preview, project.tracker, old);
  if (body !== old && !context.dryRun) await context.pullRequests.describe(pullRequest, body);
  return awaiting(context, pullRequest.url, preview);
}

interface Offer {
  file: SourceFile;
  preview: Preview;
}

/** The file to offer and what it would lead to. Null if the candidates hold nothing to track. */
async function prepareOffer(
  { project, source, config }: OnboardingContext,
  candidates: Candidates,
): Promise<Offer | null> {
  const isRead = readsOwnConfig(config, project);
  const documents = isRead ? await proposeDocuments(project, source, candidates) : null;
  if (documents?.length === 0) return null;
  const file = fileFor(documents);
  const preview = await previewOf(isRead ? underFile(project, file) : project, source);
  return preview.documents.some(({ items, questions }) => items.length + questions.length > 0)
    ? { file, preview }
    : null;
}

async function offer(context: OnboardingContext, { file, preview }: Offer) {
  const { project, repository, config, run, source } = context;
  const { revision } = await source.read();
  if (!revision?.branch || run.overrides.item !== undefined || run.isWatch) return null;
  const limit = config.limits.onboardings ?? PULL_REQUESTS_PER_RUN;
  if ((await context.onboardingLimit.claim(run, project.ref.id, 1, limit)) >= limit) {
    const reason = `limits.onboardings allows ${limit} a run`;
    return notice('waiting', `${repository} gets its onboarding pull request in a later run: ${reason}.`);
  }
  if (context.dryRun)
    return notice('open', `${repository} would get an onboarding pull request. ${outcomeOf(preview)}`);
  const body = describe(preview, project.tracker);
  const url = await context.pullRequests.open({ title: TITLE, body, file }, { ...revision, branch: revision.branch });
  return awaiting(context, url, preview);
}

const withoutFile = (repository: string): string =>
  `${repository} is not synced, because its ${REPOSITORY_FILE} was removed. Its issues stay. Put the file back to go on.`;

async function decide(context: OnboardingContext): Promise<'synced' | Finding | null> {
  const { project, repository, source, config, ledger } = context;
  const now = context.context.clock.now();
  const missedSince = await new RepositoryMemory(ledger, project.ref.id).missedFile(now);
  if (missedSince !== null)
    return now - missedSince < MISSED_FOR_MS ? runFinding('repository-gone', {}, withoutFile(repository)) : null;
  if (await isInLedger(context, project)) return 'synced';

  const candidates = await findCandidates(project, source, readsOwnConfig(config, project));
  if (candidates.listed.length + candidates.guessed.length === 0) return null;
  const pullRequest = await context.pullRequests.find();
  if (pullRequest?.state === 'open') return follow(context, pullRequest);
  if (pullRequest?.state === 'merged')
    return notice(
      'removed',
      `${repository} is not synced: ${pullRequest.url} was merged, but it has no ${REPOSITORY_FILE}.`,
    );
  if (pullRequest) {
    const remedy = `To join after all, reopen it or add ${REPOSITORY_FILE}.`;
    return notice('declined', `${repository} is not synced: its team closed ${pullRequest.url}. ${remedy}`);
  }
  if (candidates.listed.length > 0 && (await isInTracker(context, project))) return 'synced';
  const prepared = await prepareOffer(context, candidates);
  return prepared && offer(context, prepared);
}

/**
 * Deals with an organisation's repository that has no `debtsync.yaml`. It is `synced` if it needs none. Otherwise the
 * result says where its onboarding stands, or is null when there is nothing to say.
 */
export async function onboard(
  deps: SyncDeps,
  run: Run,
  project: Project,
  source: RemoteSource,
): Promise<'synced' | ProjectResult | null> {
  const { ref, entry } = project;
  const repository = project.repository ?? ref.name;
  const host = await openHost(entry.host, deps);
  const pullRequests = host.onboarding({ repository, branch: ONBOARDING_BRANCH });
  const outcome = await decide({ ...deps, run, project, repository, source, host, pullRequests });
  if (outcome === 'synced' || outcome === null) return outcome;
  return { ...emptyResult(ref.name), findings: withSeverities([outcome], entry.findings) };
}
