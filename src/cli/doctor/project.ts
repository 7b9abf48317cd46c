import type { Config } from '../../config/config.js';
import { readDocuments } from '../../documents/read.js';
import type { Checkup } from '../../model/checkup.js';
import { type Item, isFinished } from '../../model/item.js';
import { handleOf, type People } from '../../model/people.js';
import type { Snapshot } from '../../model/source.js';
import { countOf, figure, listOf } from '../../model/words.js';
import { openHost } from '../../sources/registry.js';
import { openProject, ownConfigFindings } from '../../sync/open-project.js';
import { documentOptions, mayLackDocuments, type Project, type Services } from '../../sync/project.js';
import { openTracker } from '../../trackers/registry.js';
import { examine } from './examine.js';

function checkItems(items: readonly Item[], people: People): Checkup[] {
  if (items.length === 0) {
    return [{ subject: 'items', verdict: 'warning', message: 'None was found. "debtsync scan --explain" says why.' }];
  }
  const open = items.filter(({ status }) => !isFinished(status));
  const unlisted = [...new Set(open.flatMap(({ owners }) => owners))].filter((owner) => !handleOf(people, owner));
  const found = `${countOf(items.length, 'item')}, ${figure(open.length)} open.`;
  const lack = `${listOf(unlisted)} will not be assigned or mentioned. List them under people.`;
  return [
    { subject: 'items', verdict: 'ok', message: found },
    ...(unlisted.length > 0 ? [{ subject: 'owners', verdict: 'warning', message: lack } as const] : []),
  ];
}

async function checkWriteBack({ entry }: Project, { repository }: Snapshot, services: Services): Promise<Checkup[]> {
  if (!entry.writeBack || repository === null) return [];
  const host = await openHost(entry.host, services);
  const subject = 'write-back';
  if (!(await host.mayPush(repository))) {
    const message = `The account cannot push to ${repository}. Give it write access, or turn writeBack off.`;
    return [{ subject, verdict: 'failed', message }];
  }
  const needs = 'The token must be able to write contents and pull requests, which only a write can test.';
  return [{ subject, verdict: 'ok', message: `${repository} can be reached. ${needs}` }];
}

function checkOwnConfig(project: Project): Checkup[] {
  const subject = project.ownConfig?.file.path;
  if (subject === undefined) return [];
  const warnings = ownConfigFindings(project).map(({ message }) => ({ subject, verdict: 'warning', message }) as const);
  return [{ subject, verdict: 'ok', message: "The repository's own options are in effect." }, ...warnings];
}

async function checkOnboarding({ entry, ref }: Project, services: Services): Promise<Checkup[]> {
  const subject = 'onboarding';
  if (await (await openHost(entry.host, services)).mayPush(ref.name)) {
    return [{ subject, verdict: 'ok', message: 'It has no debtsync.yaml. "debtsync plan" says whether it needs one.' }];
  }
  const message = 'The account cannot push, so it can open no onboarding pull request. Give it write access.';
  return [{ subject, verdict: 'warning', message }];
}

/** Empty for an organisation's repository that has no document, which a run leaves out too. */
async function checkDocuments(central: Project, config: Config, services: Services): Promise<Checkup[]> {
  const opened = await openProject(central, { ...services, config });
  const { project, source } = opened;
  const snapshot = await source.read();
  const { files, unreadable } = snapshot;
  if (mayLackDocuments(project) && files.length + unreadable.length === 0) return [];
  const items = readDocuments(files, documentOptions(project)).flatMap((document) => document.items);
  return [
    ...(await source.checkUp()),
    ...checkOwnConfig(project),
    ...(opened.notJoined ? await examine('onboarding', () => checkOnboarding(project, services)) : []),
    ...(files.length > 0 ? checkItems(items, config.people) : []),
    ...(await examine('write-back', () => checkWriteBack(project, snapshot, services))),
  ];
}

async function checkTracker({ tracker, ref }: Project, people: People, services: Services): Promise<Checkup[]> {
  if (tracker) return (await openTracker({ options: tracker, project: ref.id, people, ...services })).checkUp();
  const message =
    'None is named, so no issue is made. Add one, as in tracker: { type: github, repository: acme/shop }.';
  return [{ subject: 'tracker', verdict: 'warning', message }];
}

/** Empty for a project that a run would leave out. */
export async function checkProject(project: Project, config: Config, services: Services): Promise<Checkup[]> {
  const documents = await examine('documents', () => checkDocuments(project, config, services));
  if (documents.length === 0) return [];
  return [...documents, ...(await examine('tracker', () => checkTracker(project, config.people, services)))];
}
