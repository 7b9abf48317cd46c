import { explain } from '../../documents/explain.js';
import { readFile } from '../../documents/pipeline.js';
import { type Document, publicDocument } from '../../model/document.js';
import { InputError } from '../../model/errors.js';
import { renderScan, type ScannedDocument } from '../../reports/terminal/scan.js';
import { type ReadProject, readWorkspace } from '../../sync/workspace.js';
import type { CommandHandler } from '../flags.js';
import { exitFor, print, printJson, terminalStyle } from '../output.js';
import { standaloneServices } from '../services.js';

function withEmptiness(document: Document, isExplained: boolean): Document {
  if (document.items.length > 0 || !document.readable) return document;
  const advice = isExplained
    ? 'The shape and includeSections options say where to look.'
    : 'Add --explain to see what was passed over.';
  return {
    ...document,
    diagnostics: [{ line: 1, message: `No items were found. ${advice}` }, ...document.diagnostics],
  };
}

function scanned({ name, documents, snapshot, optionsFor }: ReadProject, isExplained: boolean) {
  const files = new Map(snapshot.files.map((file) => [file.path, file]));
  return documents.map((document): ScannedDocument & { project: string } => {
    const file = isExplained ? files.get(document.path) : undefined;
    const explanation = file && explain(readFile(file, optionsFor(file.path)));
    return {
      ...publicDocument(withEmptiness(document, isExplained)),
      project: name,
      ...(explanation && { explanation }),
    };
  });
}

export const run: CommandHandler = async (flags, paths) => {
  const { projects } = await readWorkspace({ ...flags, paths, cwd: '.' }, standaloneServices());
  const documents = projects.flatMap((project) => scanned(project, flags.explain ?? false));
  if (flags.format === 'json') printJson({ version: 1, documents });
  if (documents.length > 0 && documents.every(({ readable, items }) => !readable && items.length === 0)) {
    throw new InputError(
      documents
        .flatMap(({ path, diagnostics }) => diagnostics.map(({ line, message }) => `${path}:${line}: ${message}`))
        .join('\n'),
    );
  }
  // Among many repositories, `DEBT.md` alone would not say which.
  const named =
    projects.length > 1 ? documents.map((each) => ({ ...each, path: `${each.project}:${each.path}` })) : documents;
  if (flags.format !== 'json') print(renderScan(named, terminalStyle()));
  const severities = documents.flatMap(({ diagnostics, readable }) =>
    diagnostics.map(() => ({ severity: readable ? ('warning' as const) : ('error' as const) })),
  );
  return exitFor(severities, flags.failOn);
};
