import type { Environment } from '../../model/service.js';
import { encodePath, type Snapshot } from '../../model/source.js';
import { type GitContext, gitList, runGit } from './git.js';
import { parseRemote, type Remote } from './remote.js';

export interface Checkout {
  /** The repository's root on disk. */
  top: string;
  /** The way from there to the folder asked about: empty, or ending in `/`. */
  prefix: string;
  git: GitContext;
}

export type Provenance = Pick<Snapshot, 'revision' | 'webUrl' | 'permalinks' | 'repository' | 'folder'>;

export const NO_PROVENANCE: Provenance = {
  revision: null,
  webUrl: null,
  permalinks: null,
  repository: null,
  folder: null,
};

const ORIGIN = 'refs/remotes/origin/';
const USUAL_DEFAULTS = ['main', 'master'];

export async function findCheckout(folder: string, env: Environment): Promise<Checkout | { reason: string }> {
  const result = await runGit({ cwd: folder, env }, ['rev-parse', '--show-toplevel', '--show-prefix']);
  if (!result.ok) return { reason: result.reason.replace(/^not a git repository.*/, 'not a git repository') };
  const [top = '', prefix = ''] = result.output.toString().split('\n');
  return { top, prefix, git: { cwd: top, env } };
}

export async function readOrigin(folder: string, env: Environment, giteaUrl?: string): Promise<Remote | null> {
  // Not `remote get-url`, which would apply `insteadOf` and name a mirror.
  const [address] = (await gitList({ cwd: folder, env }, ['config', '--get', 'remote.origin.url'])) ?? [];
  // Gitea's Actions set GitHub's variables too.
  const giteaServer = giteaUrl ?? (env.GITEA_ACTIONS ? env.GITHUB_SERVER_URL : undefined);
  return address ? parseRemote(address, env.GITHUB_SERVER_URL, giteaServer) : null;
}

async function readBranches(git: GitContext) {
  const wanted = ['refs/heads', ...['HEAD', ...USUAL_DEFAULTS].map((name) => ORIGIN + name)];
  const lines = await gitList(git, ['for-each-ref', '--format=%(HEAD)%00%(refname)%00%(symref)', ...wanted]);
  const refs = (lines ?? []).map((line) => line.split('\0'));
  const has = (wantedName: string) => refs.some(([, name]) => name === wantedName);
  return {
    current: refs.find(([mark]) => mark === '*')?.[1]?.slice('refs/heads/'.length) ?? null,
    remoteDefault: refs.find(([, name]) => name === `${ORIGIN}HEAD`)?.[2]?.slice(ORIGIN.length) || null,
    likelyDefault: USUAL_DEFAULTS.find((name) => has(ORIGIN + name) || has(`refs/heads/${name}`)) ?? null,
  };
}

/**
 * A pull request goes by its merge ref, `12/merge`: the name of its own branch can be `main` in a fork.
 * Any other run's variables say nothing about a commit that the workflow checked out by itself.
 */
function branchInActions(commit: string, env: Environment): string | null {
  const describesHead = env.GITHUB_SHA === commit || env.GITHUB_REF?.startsWith('refs/pull/');
  return describesHead ? (env.GITHUB_REF_NAME ?? null) : null;
}

const filesAt = ({ url, giteaUrl }: Remote, kind: 'branch' | 'commit', path: string): string =>
  `${url}/${giteaUrl ? `src/${kind}` : 'blob'}/${encodePath(path)}`;

export async function readProvenance(
  { top, prefix, git }: Checkout,
  configuredBranch: string | null,
  env: Environment,
  giteaUrl?: string,
): Promise<Provenance> {
  const [head, branches, origin] = await Promise.all([
    gitList(git, ['log', '-1', '--format=%H%n%ct']),
    readBranches(git),
    readOrigin(top, env, giteaUrl),
  ]);
  const [commit, seconds] = head ?? [];
  const expectedBranch = configuredBranch ?? branches.remoteDefault;
  // CI checkouts have no origin/HEAD. Their links must still equal a laptop's, or each would rewrite the other's issues.
  const linked = `${expectedBranch ?? branches.likelyDefault ?? 'HEAD'}/${prefix}`;
  return {
    revision: commit
      ? {
          commit,
          committedAt: new Date(Number(seconds) * 1000).toISOString(),
          branch: branches.current ?? branchInActions(commit, env),
          expectedBranch,
        }
      : null,
    webUrl: origin && filesAt(origin, 'branch', linked),
    permalinks:
      origin && commit
        ? { commit: `${origin.url}/commit/${commit}`, files: filesAt(origin, 'commit', `${commit}/${prefix}`) }
        : null,
    repository: origin?.repository ?? null,
    folder: prefix,
  };
}
