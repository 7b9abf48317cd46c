import { z } from 'zod';

export const giteaConnection = z.strictObject({
  apiUrl: z
    .url({ protocol: /^https?$/ })
    .regex(/^https?:\/\/[^@?#]+\/api\/v1\/?$/, 'Write it as https://HOST/api/v1, with no user or password.')
    .describe('The API of the Gitea or Forgejo server: https://HOST/api/v1.'),
  tokenEnv: z
    .string()
    .regex(/^(?![\da-f]{40}$)[A-Za-z_]\w*$/, 'Give the name of an environment variable, not its value.')
    .default('GITEA_TOKEN')
    .describe('The environment variable that holds the token.'),
  writesPerMinute: z
    .number()
    .positive()
    .optional()
    .describe('The most writes a minute for this token. By default one follows another with no pause.'),
  createsPerHour: z.number().positive().optional().describe('The most issues to create in an hour.'),
});

export type GiteaConnection = z.infer<typeof giteaConnection>;

/** The server's own pages, with no closing `/`. */
export const webUrlOf = ({ apiUrl }: Pick<GiteaConnection, 'apiUrl'>): string => apiUrl.replace(/\/api\/v1\/?$/, '');
