import { explain } from '../documents/explain.js';
import { readFile } from '../documents/pipeline.js';
import { type Document, publicDocument } from '../model/document.js';
import { InputError } from '../model/errors.js';
import type { ScannedDocument } from '../reports/terminal/scan.js';
import type { ReadProject, Workspace } from './workspace.js';

function withNoteIfEmpty(document: Document, isExplained: boolean): Document {
  if (document.items.length > 0 || !document.readable || document.skipReason) return document;
  const advice = isExplained
    ? 'The shape and includeSections options say where to look.'
    : 'Add --explain to see what was passed over.';
  return {
    ...document,
    diagnostics: [{ line: 1, message: `No items were found. ${advice}` }, ...document.diagnostics],
  };
}

const skipped = ({ skipReason: reason, items }: Document) =>
  reason && items.length === 0 ? { taken: [], passed: [{ line: 1, lastLine: 1, text: '', reason }] } : null;

function scanProject({ name, documents, snapshot, optionsFor }: ReadProject, isExplained: boolean) {
  const files = new Map(snapshot.files.map((file) => [file.path, file]));
  return documents.map((document): ScannedDocument & { project: string } => {
    const file = isExplained ? files.get(document.path) : undefined;
    const explanation = file && (skipped(document) ?? explain(readFile(file, optionsFor(file.path))));
    return {
      ...publicDocument(withNoteIfEmpty(document, isExplained)),
      project: name,
      ...(explanation && { explanation }),
    };
  });
}

export const scanWorkspace = ({ projects }: Workspace, isExplained = false) => ({
  version: 1 as const,
  documents: projects.flatMap((project) => scanProject(project, isExplained)),
});

/** Throws when not one of the documents could be read. */
export function requireReadable(documents: readonly Document[]): void {
  if (documents.length === 0 || documents.some(({ readable, items }) => readable || items.length > 0)) return;
  throw new InputError(
    documents
      .flatMap(({ path, diagnostics }) => diagnostics.map(({ line, message }) => `${path}:${line}: ${message}`))
      .join('\n'),
  );
}
