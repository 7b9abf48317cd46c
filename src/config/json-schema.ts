import { z } from 'zod';
import { trackerEntry } from '../trackers/registry.js';
import { configFile, projectEntry, sharedOptions } from './schema.js';

/** For editors, which see the file before `defaults` are merged: what a project could inherit is never required. */
export function jsonSchema(): object {
  const written = configFile.extend({
    defaults: sharedOptions
      .partial()
      .optional()
      .describe(configFile.shape.defaults.description ?? ''),
    projects: z.array(projectEntry.partial({ documents: true })).describe(configFile.shape.projects.description ?? ''),
  });
  const trackers = new Set<unknown>(trackerEntry.options);
  const schema = z.toJSONSchema(written, {
    io: 'input',
    target: 'draft-7',
    reused: 'ref',
    override({ zodSchema, jsonSchema: part }) {
      if (trackers.has(zodSchema)) delete part.required;
      if (part.oneOf) [part.anyOf, part.oneOf] = [part.oneOf, undefined];
    },
  });
  return { title: 'debtsync configuration', ...schema };
}
