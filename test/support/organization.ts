import { aTeam } from './team.js';

/** The organisation `acme` under a version 2 configuration. `repositories` maps each name to its files. */
export function anOrganization(
  repositories,
  { kind = 'github', project = {}, organization = {}, config = {}, sandbox = {} } = {},
) {
  const team = aTeam(kind, {
    project: {
      name: 'all',
      repository: undefined,
      organization: { name: 'acme', exclude: ['shop'], ...organization },
      documents: ['DEBT.md', 'TECH_DEBT.md'],
      ...project,
    },
    config: { version: 2, ...config },
    sandbox,
  });
  if (kind !== 'linear') team.project.tracker.repository = undefined;
  const { github } = team.sandbox;
  const maria = (name) => github.as('maria', `acme/${name}`);
  const state = (name) => github.state(`acme/${name}`);
  for (const [name, files] of Object.entries(repositories)) {
    github.addRepository(`acme/${name}`);
    maria(name).commit(files);
  }
  return {
    team,
    github,
    maria,
    state,
    run: (options = {}) => team.run(options),
    pullRequest: (name) => state(name).pullRequests.at(-1),
  };
}
