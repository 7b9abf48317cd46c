import { checkWrite } from './access.js';
import { checkLength, checkName, unprocessable } from './refusal.js';
import { remove } from './world.js';

function checkLabel(repository, { name, color, description }, self?) {
  checkName('Name', name, 50);
  checkLength('Description', description, 100);
  if (!/^[0-9a-f]{6}$/i.test(color)) unprocessable('Color is invalid');
  if ((repository.labels.get(name.toLowerCase()) ?? self) !== self) unprocessable('Name has already been taken');
}

export function createLabel(session, repository, { name, color = 'ededed', description = null }) {
  checkWrite(session, repository, 'WRITE', 'CreateLabel');
  checkLabel(repository, { name, color, description });
  const label = session.world.add('Label', 'LA', { repository, name, color, description, isDefault: false });
  repository.labels.set(name.toLowerCase(), label);
  return label;
}

export function updateLabel(
  session,
  label,
  { name = label.name, color = label.color, description = label.description },
) {
  const { repository } = label;
  checkWrite(session, repository, 'WRITE', 'UpdateLabel');
  checkLabel(repository, { name, color, description }, label);
  repository.labels.delete(label.name.toLowerCase());
  repository.labels.set(name.toLowerCase(), label);
  return Object.assign(label, { name, color, description });
}

export function deleteLabel(session, label) {
  const { repository } = label;
  checkWrite(session, repository, 'WRITE', 'DeleteLabel');
  repository.labels.delete(label.name.toLowerCase());
  session.world.nodes.delete(label.id);
  for (const issue of repository.issues) remove(issue.labels, label);
}

export function createMilestone(session, repository, { title, description = null, due_on = null, state = 'open' }) {
  checkWrite(session, repository, 'WRITE', 'CreateMilestone');
  checkName('Title', title, 255);
  const number = repository.milestones.length + 1;
  const fields = { repository, number, title, description, dueOn: due_on, state: state.toUpperCase() };
  const milestone = session.world.add('Milestone', 'MI', { ...fields, url: `${repository.url}/milestone/${number}` });
  repository.milestones.push(milestone);
  return milestone;
}
