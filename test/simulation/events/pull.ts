import { readDocuments } from '../../../src/documents/read.js';
import { syncDepsOf } from '../../../src/sync/create-handlers.js';
import { projectsOf } from '../../../src/sync/discover.js';
import { readProject } from '../../../src/sync/plan/context.js';
import { reconcile } from '../../../src/sync/plan/reconcile.js';
import { writeEdits } from '../../../src/sync/plan/write-back.js';
import { openSource, projectOf } from '../../../src/sync/project.js';
import { checkPulled } from '../invariants/pulled.js';

const textOf = ({ bytes }) => Buffer.from(bytes).toString();

/** The files that `debtsync pull` would write. These are its own steps, on whichever source the project has. */
export async function pulledFiles(team) {
  const deps = syncDepsOf({ ...team.setup(), dryRun: true });
  const { config } = deps;
  const run = { id: 'pull', startedAt: team.clock.now(), today: null, overrides: {} };
  const files = new Map();
  for (const entry of config.entries) {
    for (const ref of await projectsOf(config, entry, deps)) {
      const project = projectOf(config, ref);
      const asRead = await readProject(deps, run, project, await openSource(project, deps));
      if (asRead.snapshot.files.every(({ bytes }) => bytes.length === 0)) continue;
      const { plan, context } = await reconcile(asRead, project.tracker);
      // `pull` refuses to write a file that an earlier project has just changed.
      for (const after of writeEdits(context, plan).files.filter(({ path }) => !files.has(path))) {
        const isThis = ({ path }) => path === after.path;
        files.set(after.path, {
          before: { text: textOf(context.snapshot.files.find(isThis)), items: context.documents.find(isThis).items },
          after: { text: textOf(after), items: readDocuments([after], () => ({}))[0].items },
        });
      }
    }
  }
  return files;
}

/** Pulls, judges the edits, and takes their values into the backlog, which then writes them in its own way. */
export async function pull(world) {
  world.commit();
  for (const folder of world.installation.configurations()) {
    for (const [path, { before, after }] of await pulledFiles(world.team)) {
      world.log?.(`--- ${folder}${path}, as pulled\n${after.text}`);
      const file = world.backlog.files.find((each) => each.path === folder + path);
      const changes = checkPulled(world, file, before, after);
      world.edit(() => {
        for (const [item, values] of changes) Object.assign(item, values);
      });
    }
  }
}
