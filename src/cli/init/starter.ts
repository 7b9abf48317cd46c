import { stringify } from 'yaml';
import { clean } from '../../reports/wording.js';
import type { Remote } from '../../sources/local/remote.js';

export interface Starter {
  /** Where an editor finds the JSON Schema. */
  schema: string;
  timezone: string;
  name: string;
  documents: readonly string[];
  remote: Remote | null;
  /** As the documents name them, the busiest first. */
  owners: readonly string[];
}

const OWNERS_SHOWN = 10;

/** Quoted where YAML would otherwise read it as something else. */
const scalar = (text: string): string => stringify(text, { lineWidth: 0, blockQuote: false }).trimEnd();

function apiUrlOf(url: string): string | null {
  const { host, origin } = new URL(url);
  if (host === 'github.com') return null;
  return host.endsWith('.ghe.com') ? `https://api.${host}` : `${origin}/api/v3`;
}

function trackerLines(remote: Remote | null): string[] {
  if (remote?.giteaUrl && remote.repository) {
    const place = [`  apiUrl: ${remote.giteaUrl}/api/v1`, `  repository: ${scalar(remote.repository)}`];
    return ['tracker: # needs GITEA_TOKEN', '  type: gitea', ...place];
  }
  if (!remote?.repository) {
    return [
      '# Where the issues live. Uncomment one, and set GITHUB_TOKEN, LINEAR_API_KEY or GITEA_TOKEN.',
      '# tracker: { type: github, repository: OWNER/NAME }',
      '# tracker: { type: linear, team: ENG }',
      '# tracker: { type: gitea, apiUrl: https://HOST/api/v1, repository: OWNER/NAME }',
    ];
  }
  const apiUrl = apiUrlOf(remote.url);
  return [
    'tracker: # needs GITHUB_TOKEN. For Linear, write { type: linear, team: ENG } and set LINEAR_API_KEY.',
    '  type: github',
    `  repository: ${scalar(remote.repository)}`,
    ...(apiUrl ? [`  apiUrl: ${apiUrl}`] : []),
    `  # board: { owner: ${scalar(remote.repository.replace(/\/.*/, ''))}, number: 1 } # also keep a Projects board`,
  ];
}

/** Commented out, since the same name on GitHub may be a stranger's, who would then be assigned. */
function peopleLines(owners: readonly string[], host: string): string[] {
  const person = (owner: string) => {
    const login = /^@([\w-]+)$/.exec(owner)?.[1] ?? 'LOGIN';
    return `#   ${JSON.stringify(clean(owner))}: { ${host}: ${scalar(login)} }`;
  };
  return [
    '# Only those listed are assigned or mentioned. Each can also have linear, slack and discord.',
    '# people:',
    ...(owners.length > 0 ? owners.slice(0, OWNERS_SHOWN) : ['@name']).map(person),
  ];
}

export function starterText({ schema, timezone, name, documents, remote, owners }: Starter): string {
  const lines = [
    `# yaml-language-server: $schema=${schema}`,
    'version: 2 # the set of defaults',
    `timezone: ${timezone} # targets expire at midnight in this zone, when their day ends`,
    'schedule: "0 2 * * *" # when "debtsync worker" syncs',
    '',
    'projects:',
    `  - name: ${scalar(name)} # stored in each issue, so keep it once you have synced`,
    '    documents:',
    ...documents.map((path) => `      - ${scalar(path)}`),
    ...trackerLines(remote).map((line) => `    ${line}`),
    '    # require: [owner, target] # "debtsync check" fails on an open item without them',
    '',
    ...peopleLines(owners, remote?.giteaUrl ? 'gitea' : 'github'),
    '',
    '# Where digests go: slack, discord, teams or webhook. Secrets stay in the environment.',
    '# channels:',
    '#   - { type: slack, urlEnv: SLACK_WEBHOOK_URL }',
  ];
  return `${lines.join('\n')}\n`;
}
