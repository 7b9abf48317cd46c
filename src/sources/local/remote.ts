export interface Remote {
  /** The repository's page, with no credentials and no closing `/`. */
  url: string;
  /** `owner/name`, when the host is GitHub's. */
  repository: string | null;
}

const SCP_FORM = /^(?:[^@/]+@)?([^:/]{2,}):(?!\/\/)(.+)$/;

/** The port-443 host, and the usual `~/.ssh/config` aliases for a second account. */
const GITHUB_ALIAS = /^(?:ssh\.github\.com|www\.github\.com|github(?:\.com)?(?:[-_][\w-]+)?)$/;

const GITHUB_HOST = /(?:^|\.)(?:github|ghe)\./;

/** These do not serve files under `/blob/`, and no link is better than a dead one. */
const OTHER_LAYOUT = /bitbucket|azure\.com$|visualstudio\.com$|codeberg\.org$|sr\.ht$|amazonaws\.com$/;

/** `githubServer` is the address of a GitHub Enterprise Server whose name does not give it away. */
export function parseRemote(address: string, githubServer?: string): Remote | null {
  const written = address.replace(SCP_FORM, 'ssh://$1/$2');
  if (!URL.canParse(written)) return null;
  const { protocol, host, hostname, pathname } = new URL(written);
  const name = GITHUB_ALIAS.test(hostname.toLowerCase()) ? 'github.com' : hostname.toLowerCase();
  const path = pathname.replace(/^\/+|(?:\.git)?\/*$/g, '');
  if (!name.includes('.') || !path.includes('/') || OTHER_LAYOUT.test(name)) return null;

  // An ssh port says nothing about the web server's.
  const origin = protocol.startsWith('http') && name === hostname ? `${protocol}//${host}` : `https://${name}`;
  const isGitHub = (GITHUB_HOST.test(name) || origin === githubServer) && path.split('/').length === 2;
  return { url: `${origin}/${path}`, repository: isGitHub ? path : null };
}
