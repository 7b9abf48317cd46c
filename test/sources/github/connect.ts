import { onTestFinished } from 'vitest';
import { GitHubClient } from '../../../src/services/github/client.js';
import { githubConnection } from '../../../src/services/github/options.js';
import { startSandbox } from '../../sandbox/index.js';
import { fakeClock, serviceContext } from '../../support/context.js';

/** A sandbox over HTTP for the length of one test, and clients that talk to it. */
export async function connect(files?) {
  const clock = fakeClock();
  const sandbox = await startSandbox({ clock });
  onTestFinished(sandbox.close);
  const clientFor = (token, path = '/github') =>
    new GitHubClient(
      githubConnection.parse({ apiUrl: sandbox.url + path }),
      { GITHUB_TOKEN: token },
      serviceContext(clock),
    );
  const { github } = sandbox;
  const maria = github.as('maria');
  if (files) maria.commit(files);
  return { sandbox, github, maria, clock, clientFor, client: clientFor('bot') };
}
