import { z } from 'zod';

const variable = z.string().regex(/^[A-Za-z_]\w*$/, 'Give the name of an environment variable, not its value.');

export const githubRepository = z.string().regex(/^[\w.-]+\/[\w.-]+$/, 'Write it as owner/name, such as acme/shop.');

export const githubConnection = z.strictObject({
  apiUrl: z
    .url({ protocol: /^https?$/ })
    .default('https://api.github.com')
    .describe('The API: https://HOST/api/v3 for Enterprise Server, https://api.NAME.ghe.com for data residency.'),
  tokenEnv: variable.default('GITHUB_TOKEN').describe('The environment variable that holds the token.'),
  app: z
    .strictObject({
      id: z.union([z.int().positive(), z.string().min(1)]).describe("The app's ID or client ID."),
      installationId: z.int().positive().describe("The number that ends the address of the installation's page."),
      privateKeyEnv: variable
        .default('GITHUB_APP_PRIVATE_KEY')
        .describe("The environment variable that holds the app's private key, as PEM."),
    })
    .optional()
    .describe('Sign in as a GitHub App instead of with a token.'),
  writesPerMinute: z
    .number()
    .positive()
    .optional()
    .describe('The most mutations a minute for this credential. By default 60, of which 20 may create an issue.'),
  createsPerHour: z
    .number()
    .positive()
    .default(450)
    .describe('The most issues, labels and other new content an hour for this credential. GitHub allows about 500.'),
});

export type GitHubConnection = z.infer<typeof githubConnection>;
