/** What a person sees of a team's dashboard, and does to it. `tracker` is one of `TRACKERS`, as given to `aTeam`. */
export function dashboardOf({ sandbox, person }, tracker) {
  const all = () => person.issues().filter(({ title }) => title.startsWith('Debt dashboard: '));
  const edit = (change, login = 'maria', issue = all()[0]) => {
    if (tracker === 'linear') sandbox.linear.as(login).edit(issue.id, { description: change(issue.body) });
    else sandbox.github.as(login).edit(issue, { body: change });
  };
  return {
    all,
    edit,
    issue: () => all()[0],
    text: () => readable(all()[0].body),
    boxes: () => boxesOf(all()[0].body),
    tick: (label, login?) => edit((body) => withTick(body, label), login),

    /** Has someone without write access make an edit. GitHub would refuse it, so there they lose their access afterwards. */
    asOutsider(act) {
      if (tracker === 'linear') sandbox.linear.workspace.addUser('eve', { guest: true });
      else sandbox.github.setPermission('eve', 'WRITE');
      act('eve');
      if (tracker !== 'linear') sandbox.github.setPermission('eve', 'READ');
    },
  };
}

/** Without comments, escapes, code marks, link targets and the invisible characters that keep text from pinging. */
export const readable = (body) =>
  body
    .replace(/<!--.*?-->|[\u200b\u2060`]|\\(?=\W)/g, '')
    .replace(/\[([^\][]+)\]\([^)]*\)/g, '$1')
    .trim();

const BOX = /^\s*[-*] \[ \] (.*) \S+$/;

export const boxesOf = (body) => body.split('\n').flatMap((line) => BOX.exec(readable(line))?.[1] ?? []);

/** Ticks the first box whose label holds `label`. */
export function withTick(body, label) {
  const lines = body.split('\n');
  const at = lines.findIndex((line) => BOX.exec(readable(line))?.[1].includes(label));
  if (at < 0) throw new Error(`No box says "${label}" in:\n${readable(body)}`);
  return lines.with(at, lines[at].replace('[ ]', '[x]')).join('\n');
}

/** A document that the reader asks about; the start of the box that takes its bullets, and what that gives. */
export const DOUBTFUL = {
  text: '# Notes\n\n## Performance\n\nSeen under load:\n\n- The cart page is slow\n- Images are not resized\n- Reports load every order\n',
  yes: 'The items are the 3 bullets',
  titles: ['The cart page is slow', 'Images are not resized', 'Reports load every order'],
  answers: { Performance: 'bullets' },
};
