export interface Remote {
  /** The repository's page, with no credentials and no closing `/`. */
  url: string;
  /** `owner/name`, when the host is GitHub or Gitea. */
  repository: string | null;
  /** The address of the server, if it is a Gitea or Forgejo. */
  giteaUrl?: string;
}

const SCP_FORM = /^(?:[^@/]+@)?([^:/]{2,}):(?!\/\/)(.+)$/;

/** The port-443 host, and the usual `~/.ssh/config` aliases for a second account. */
const GITHUB_ALIAS = /^(?:ssh\.github\.com|www\.github\.com|github(?:\.com)?(?:[-_][\w-]+)?)$/;

const GITHUB_HOST = /(?:^|\.)(?:github|ghe)\./;

const GITEA_HOST = /(?:^|\.)(?:gitea|forgejo|codeberg)\./;

/** These do not serve files under `/blob/`, and no link is better than a dead one. */
const OTHER_LAYOUT = /bitbucket|azure\.com$|visualstudio\.com$|sr\.ht$|amazonaws\.com$/;

/** `githubServer` and `giteaServer` are the addresses of servers whose names do not give them away. */
export function parseRemote(address: string, githubServer?: string, giteaServer?: string): Remote | null {
  const written = address.replace(SCP_FORM, 'ssh://$1/$2');
  if (!URL.canParse(written)) return null;
  const { protocol, host, hostname, pathname } = new URL(written);
  const name = GITHUB_ALIAS.test(hostname.toLowerCase()) ? 'github.com' : hostname.toLowerCase();
  const path = pathname.replace(/^\/+|(?:\.git)?\/*$/g, '');
  // Over ssh, a path lacks the folder that the server may live in.
  const [repository] = /[^/]+\/[^/]+$/.exec(path) ?? [];
  if (repository && giteaServer && URL.parse(giteaServer)?.hostname === name) {
    return { url: `${giteaServer}/${repository}`, repository, giteaUrl: giteaServer };
  }
  if (!name.includes('.') || !path.includes('/') || OTHER_LAYOUT.test(name)) return null;

  // An ssh port says nothing about the web server's.
  const origin = protocol.startsWith('http') && name === hostname ? `${protocol}//${host}` : `https://${name}`;
  if (GITEA_HOST.test(name) && repository === path) return { url: `${origin}/${path}`, repository, giteaUrl: origin };
  const isGitHub = (GITHUB_HOST.test(name) || origin === githubServer) && path.split('/').length === 2;
  return { url: `${origin}/${path}`, repository: isGitHub ? path : null };
}
