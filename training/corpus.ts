import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { isFinished } from '../src/model/item.js';
import { decodeText } from '../src/model/text.js';

const label = z.object({
  line: z.int(),
  status: z.string().optional(),
  /** Other lines where the same item is stated. */
  alsoAt: z.array(z.int()).default([]),
  /** It counts neither way. */
  optional: z.boolean().default(false),
});
const labelFile = z.object({ repo: z.string().optional(), path: z.string().optional(), items: z.array(label) });

export type Label = z.infer<typeof label>;

export interface LabelledDocument {
  name: string;
  /** Documents from one repository resemble each other, and so stay in one fold. */
  repository: string;
  /** The name that the file has in its repository. */
  path: string;
  text: string;
  labels: Label[];
  /** How much it counts, where a real document counts 1. */
  weight: number;
  /** Nobody would doubt its items, so the model must be sure of them. No weights of words are learned from it. */
  isPlain: boolean;
}

/** Reads each `NAME.md` of a folder, with the labels in `NAME.json`. */
export function readCorpus(folder: string): LabelledDocument[] {
  const names = readdirSync(folder).filter((name) => /\.(?:md|txt)$/.test(name));
  return names.sort().map((name) => {
    const { repo, path, items } = labelFile.parse(
      JSON.parse(readFileSync(join(folder, name.replace(/\w+$/, 'json')), 'utf8')),
    );
    const { text } = decodeText(readFileSync(join(folder, name)));
    return {
      name,
      repository: repo ?? name,
      path: name.endsWith('.md') ? basename(path ?? name) : name,
      text,
      labels: items,
      weight: 1,
      isPlain: false,
    };
  });
}

/** The model must be sure of it. A debatable item is taken only if it is finished, as it can then do no harm. */
export const asPlain = (document: LabelledDocument): LabelledDocument => ({
  ...document,
  labels: document.labels
    .filter(({ optional, status }) => !optional || isFinished(status))
    .map((each) => ({ ...each, optional: false })),
  isPlain: true,
});
