import { type Description, describe } from '../src/documents/detect/describe.js';
import { buildTree, type CandidateNode, type CandidateTree, type Parent } from '../src/documents/detect/tree.js';
import { parseDocument } from '../src/documents/pipeline.js';
import { groupBy } from '../src/model/group.js';
import type { LabelledDocument } from './corpus.js';

export interface Sample {
  node: CandidateNode;
  isItem: boolean;
  weight: number;
}

export interface SampledDocument extends LabelledDocument {
  tree: CandidateTree;
  descriptions: Description[];
  samples: Sample[];
}

/** The model learns whether a candidate is an item given that nothing around it is, so what is inside one is no sample. */
export function sampleDocument(document: LabelledDocument): SampledDocument {
  const parsed = parseDocument(document.text, {});
  if (parsed.refusal) throw new Error(`${document.name}:${parsed.refusal.line}: ${parsed.refusal.message}`);
  const { outline, context } = parsed;
  const tree = buildTree(outline, context);
  const labels = new Map(document.labels.map((label) => [label.line, label]));
  const repeats = new Set(document.labels.flatMap(({ alsoAt }) => alsoAt));
  const samplesUnder = ({ children }: Parent): Omit<Sample, 'weight'>[] =>
    children.flatMap((node) => {
      const line = context.page.lineAt(node.candidate.extent.start);
      const label = labels.get(line);
      // Of a heading and its summary row, the reader takes the heading, whichever of the two the label starts from.
      const isItem = label ? !label.optional : repeats.has(line) && node.kind === 'headings';
      const own = label?.optional || node.veto ? [] : [{ node, isItem }];
      return isItem ? own : [...own, ...samplesUnder(node)];
    });
  const found = samplesUnder(tree.root);
  // The members of a list say much the same, so a long list does not count as that many lessons.
  const samples = [...groupBy(found, ({ node }) => node.candidate.group).values()].flatMap((group) =>
    group.map((sample) => ({
      ...sample,
      weight: document.weight * group.length ** -0.4 * Math.min(1, (60 / found.length) ** 0.4),
    })),
  );
  return { ...document, tree, descriptions: describe(tree, document.path, context), samples };
}
