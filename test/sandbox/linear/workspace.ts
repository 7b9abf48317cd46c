import { createHash } from 'node:crypto';
import { demand, found, refusal } from './refusals.js';

const STATES = [
  ['Triage', 'triage'],
  ['Backlog', 'backlog'],
  ['Todo', 'unstarted'],
  ['In Progress', 'started'],
  ['In Review', 'started'],
  ['Done', 'completed'],
  ['Canceled', 'canceled'],
  ['Duplicate', 'duplicate'],
];

export const SITE = 'https://linear.app/acme';

export const sameName = (a, b) => a.toLowerCase() === b.toLowerCase();

/** Everything but the rules for issues. Records hold each other directly, under the names of their GraphQL fields. */
export class Workspace {
  users = [];
  teams = [];
  labels = [];
  projects = [];
  /** Oldest first. A purged issue keeps its place, so that cursors stay good and its id stays taken. */
  issues = [];
  /** By id; an issue also by every identifier that it has had. */
  records = new Map();
  limits = {};
  #clock;
  #serial = 0;
  #lastMoment = 0;

  constructor(clock) {
    this.#clock = clock;
    this.organization = { id: this.newId(), name: 'Acme', urlKey: 'acme' };
    for (const name of ['bot', 'maria', 'sam']) this.addUser(name);
    this.addTeam('ENG', 'Engineering');
    this.addTeam('OPS', 'Operations');
  }

  /** Never the same twice, so that events keep their order under a clock that stands still. */
  now() {
    this.#lastMoment = Math.max(this.#clock.now(), this.#lastMoment + 1);
    return new Date(this.#lastMoment).toISOString();
  }

  /** Random to look at, and the same in every replay of a simulation. */
  newId() {
    const hex = createHash('sha1')
      .update(String(this.#serial++))
      .digest('hex');
    return hex.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
  }

  add(kind, fields) {
    const now = this.now();
    const record = { kind, createdAt: now, updatedAt: now, archivedAt: null, ...fields, id: fields.id ?? this.newId() };
    this.records.set(record.id, record);
    return record;
  }

  get(kind, id) {
    const record = this.records.get(id);
    return found(record?.kind === kind && !record.purged && record, kind);
  }

  team(keyOrId) {
    return this.teams.find(({ key }) => key === keyOrId) ?? this.get('Team', keyOrId);
  }

  addUser(displayName, fields = {}) {
    const account = {
      displayName,
      name: displayName,
      email: `${displayName}@example.com`,
      active: true,
      admin: false,
      app: false,
      guest: false,
    };
    const user = this.add('User', { ...account, url: `${SITE}/profiles/${displayName}`, ...fields });
    this.users.push(user);
    return user;
  }

  addTeam(key, name = key) {
    const team = this.add('Team', { key, name, securitySettings: {}, states: [], projects: [], lastNumber: 0 });
    this.teams.push(team);
    for (const [state, type] of STATES) this.addState(state, type, key);
    team.defaultIssueState = team.states[1];
    return team;
  }

  addState(name, type, teamKey = 'ENG') {
    const team = this.team(teamKey);
    const state = this.add('WorkflowState', { name, type, team, position: team.states.length });
    team.states.push(state);
    return state;
  }

  addLabel({ name, teamId = null, parentId = null, isGroup = false, color = '#95a2b3' }) {
    const team = teamId && this.team(teamId);
    const parent = parentId && this.get('IssueLabel', parentId);
    demand(name.length >= 1 && name.length <= 80, 'name must be 1 to 80 characters long');
    demand(!/\p{Emoji_Presentation}/u.test(name), 'name must not contain emoji');
    demand(!parent || (parent.isGroup && !isGroup), 'the parent must be a group, and groups do not nest');
    const clashes = (other) => sameName(other.name, name) && (!team || !other.team || other.team === team);
    if (this.labels.some(clashes)) throw refusal('duplicate label name');
    const label = this.add('IssueLabel', { name, team, parent, isGroup, color });
    this.labels.push(label);
    return label;
  }

  addProject({ name, teamIds = ['ENG'] }) {
    const teams = teamIds.map((id) => this.team(id));
    const project = this.add('Project', { name, teams, slugId: this.newId().slice(-12), projectMilestones: [] });
    for (const owner of [this, ...teams]) owner.projects.push(project);
    return project;
  }

  addMilestone({ name, projectId }) {
    const project = this.get('Project', projectId);
    demand(name.length >= 1 && name.length <= 80, 'name must be 1 to 80 characters long');
    if (project.projectMilestones.some((other) => sameName(other.name, name))) throw refusal('name not unique');
    const milestone = this.add('ProjectMilestone', { name, project });
    project.projectMilestones.push(milestone);
    return milestone;
  }
}
