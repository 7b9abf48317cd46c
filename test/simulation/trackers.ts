import { dashboardOf } from '../support/dashboard.js';
import { aTeam } from '../support/team.js';

export const LAG_MS = 20_000;

function inSandbox(kind, { hasLag, hasWorkflows }) {
  const team = aTeam(kind, { sandbox: { github: { lagMs: hasLag ? LAG_MS : 0, isPrivate: false } } });
  if (hasWorkflows) Object.assign(team.sandbox.github.board().automation, { itemAdded: true, itemReopened: true });
  return team;
}

function editAsOutsider(team, kind, issue, change) {
  const dashboard = dashboardOf(team, kind);
  dashboard.asOutsider((login) => dashboard.edit(change, login, issue));
}

const github = {
  open: (settings) => inSandbox('github', settings),
  /** The marker is part of the issue's text, beside what people write there. */
  hasMarkerInText: true,
  /** Two runs that create one item's issue at once get one issue. */
  hasDerivedIds: false,
  hasDueDates: false,
  /** Other projects' issues are fetched only by their title. */
  searchesByTitle: false,

  /** Someone with no access opens an issue with this one's text, marker included. */
  copyAsOutsider({ sandbox, person }, { title, body }) {
    const copy = sandbox.github.as('mallory').createIssue({ title: `${title}?`, body });
    person.label(copy, 'debtsync');
    return copy;
  },

  editAsOutsider: (team, issue, change) => editAsOutsider(team, 'github', issue, change),

  /** The token's owner leaves, and the secret now holds `login`'s. */
  replaceToken({ sandbox: { github } }, login) {
    const { members } = github.repository().owner;
    for (const member of members.keys()) if (!['maria', 'sam'].includes(member.login)) members.delete(member);
    if (!login.endsWith('[bot]')) github.addMember(login, 'ADMIN');
    github.addToken('bot', { login });
  },
};

/**
 * The trackers that histories are played on. `open` gives a team as `aTeam` does, and may be async, as may the methods
 * of its `person`. An event that needs a method which a tracker lacks is skipped there.
 */
export const TRACKERS = {
  github,
  board: { ...github, open: (settings) => inSandbox('board', settings), hasDueDates: true },
  linear: {
    open: (settings) => inSandbox('linear', settings),
    hasMarkerInText: false,
    /** Such an issue is found without its label. A run may have died before it attached the marker. */
    hasAttachedMarker: ({ sandbox }, { id }) => sandbox.linear.workspace.get('Issue', id).attachments.length > 0,
    hasDerivedIds: true,
    searchesByTitle: true,
    editAsOutsider: (team, issue, change) => editAsOutsider(team, 'linear', issue, change),
    hasDueDates: true,
  },
};
