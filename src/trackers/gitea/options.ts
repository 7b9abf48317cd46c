import { z } from 'zod';
import { giteaConnection } from '../../services/gitea/options.js';
import { githubRepository } from '../../services/github/options.js';
import { labelOptions } from '../forge/label-set.js';

const labelName = z
  .string()
  .trim()
  .min(1)
  .max(50)
  .regex(/^[^,]*$/, 'Gitea cannot list issues by a label that has a comma.');

export const giteaTrackerOptions = z.strictObject({
  type: z.literal('gitea').describe('The issues of a Gitea or Forgejo repository.'),
  repository: githubRepository.describe('The repository that holds the issues, as owner/name.'),
  ...labelOptions(labelName),
  droppedLabel: labelName.default('dropped').describe('The label that tells dropped work from done on a closed issue.'),
  ...giteaConnection.shape,
});

export type GiteaTrackerOptions = z.infer<typeof giteaTrackerOptions>;
