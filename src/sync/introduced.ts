import { readDocuments } from '../documents/read.js';
import type { Document } from '../model/document.js';
import type { Finding } from '../model/finding.js';
import { groupBy } from '../model/group.js';
import { successorsOf } from '../reconcile/matching/successors.js';
import type { Base } from '../sources/local/base.js';
import { inspectDocuments } from './inspect.js';
import type { ReadProject } from './workspace.js';

const itemsOf = (documents: readonly Document[]) => documents.flatMap(({ items }) => items);

/**
 * Those of the project's findings that the base does not have. The base is judged on the same day, with the same
 * options and tags, so a date that has passed or a rule that was tightened is nobody's fault.
 */
export async function introducedSince(base: Base, project: ReadProject, findings: Finding[]): Promise<Finding[]> {
  const documents = readDocuments(base.snapshot.files, project.optionsFor);
  const source = { tags: () => project.source.tags(), existing: base.existing };
  const older = await inspectDocuments({ ...project, snapshot: base.snapshot, documents, source, tracked: {} });

  const successors = successorsOf(itemsOf(documents), itemsOf(project.documents));
  const identity = ({ rule, item, path, subject }: Finding) => JSON.stringify([rule, item ?? path, subject]);
  const carriedOver = older.flatMap((finding) => {
    const item = finding.item && successors.get(finding.item);
    const subject = finding.subject && (successors.get(finding.subject) ?? finding.subject);
    return item === undefined ? [] : { ...finding, item, subject };
  });
  // Each older finding answers for one, so a second of the same kind is new.
  const known = groupBy(carriedOver, identity);
  return findings.filter((finding) => known.get(identity(finding))?.pop() === undefined);
}
