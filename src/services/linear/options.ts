import { z } from 'zod';

/** The SDK refuses any other address, but only once a run is under way. */
const SAFE_ADDRESS = /^(https:\/\/|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/;

export const linearConnection = z.strictObject({
  apiUrl: z
    .url()
    .regex(SAFE_ADDRESS, 'Use https. Plain http is for localhost only.')
    .default('https://api.linear.app/graphql')
    .describe("Linear's GraphQL endpoint."),
  apiKeyEnv: z
    .string()
    .regex(/^(?!lin_)[A-Za-z_]\w*$/, 'Give the name of an environment variable, not the key itself.')
    .default('LINEAR_API_KEY')
    .describe('The environment variable that holds a Linear API key or OAuth access token.'),
  writesPerMinute: z
    .number()
    .positive()
    .optional()
    .describe('The most batches of changes to send in a minute. 1000 or more turns off pacing by the hour too.'),
  createsPerHour: z.number().positive().optional().describe('The most issues to create in an hour.'),
});

export type LinearConnection = z.infer<typeof linearConnection>;
