import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MemoryLedger } from '../../src/state/ledgers/memory.js';
import { makeCheckout } from '../support/checkout.js';
import { FOLDERS } from './backlog.js';

const inFolder = (project, folder) => ({ ...project, name: folder, documents: [`${folder}/*.md`] });

/** The name that results give the organisation's project. */
const OF_ORGANIZATION = 'acme/shop';

/** The ways to configure the same documents. `readersOf` names the projects that read a folder. */
const LAYOUTS = {
  repository: { projects: (project) => [project], readersOf: () => ['shop'] },
  organization: {
    projects: ({ repository: _repository, ...project }) => [
      { ...project, name: 'services', organization: { name: 'acme', include: ['shop'], onboarding: false } },
    ],
    readersOf: () => [OF_ORGANIZATION],
  },
  twoProjects: {
    projects: (project) => FOLDERS.map((folder) => inFolder(project, folder)),
    readersOf: (folder) => [folder],
  },
  overlapping: {
    projects: (project) => [inFolder(project, 'web'), project],
    readersOf: (folder) => (folder === 'web' ? ['web', 'shop'] : ['shop']),
  },
  /** `init` was run in each folder of a checkout, and gave both the repository's name. */
  twoFolders: {
    projects: ({ repository: _repository, ...project }) => [project],
    readersOf: (folder) => [`${folder}/shop`],
    isOnDisk: true,
  },
};

let checkout;

/** One checkout serves all histories, since git is slow to start. Its files are edited and never committed. */
function emptyCheckout() {
  if (!checkout) {
    checkout = makeCheckout({}, { origin: 'https://github.com/acme/shop.git' });
    process.once('exit', checkout.remove);
  }
  for (const folder of FOLDERS) rmSync(join(checkout.path, folder), { recursive: true, force: true });
  return checkout.path;
}

/** How a team has set debtsync up: its configuration files, each with a ledger. */
export class Installation {
  #team;
  #root;

  constructor(team, { layout, version, onRemoved }) {
    this.#team = team;
    this.layout = layout;
    this.version = version;
    this.onRemoved = onRemoved;
    this.isOnDisk = LAYOUTS[layout].isOnDisk ?? false;
    this.#root = this.isOnDisk ? emptyCheckout() : '.';
    this.loseLedgers();
  }

  readersOf({ folder }) {
    return LAYOUTS[this.layout].readersOf(folder);
  }

  /** Whether the issues that `project` made for this file are still known without asking. */
  inherits(project, file) {
    return project === OF_ORGANIZATION || this.readersOf(file).includes(project);
  }

  /** Whether any project still looks after the issues that `project` made. */
  hasHeirOf(project) {
    return FOLDERS.some((folder) => this.inherits(project, { folder }));
  }

  loseLedgers() {
    const folders = this.isOnDisk ? FOLDERS.map((folder) => `${folder}/`) : [''];
    this.ledgers = new Map(folders.map((folder) => [folder, new MemoryLedger()]));
  }

  write(files) {
    if (!this.isOnDisk) return this.#team.write(files);
    for (const [name, text] of Object.entries(files)) {
      const path = join(this.#root, name);
      mkdirSync(dirname(path), { recursive: true });
      if (text === null) rmSync(path);
      else writeFileSync(path, text);
    }
  }

  /** Points the team at each configuration file in turn, and yields the folder that its paths are relative to. */
  *configurations() {
    const team = this.#team;
    const projects = LAYOUTS[this.layout].projects({ ...team.project, onRemoved: this.onRemoved });
    for (const [folder, ledger] of this.ledgers) {
      const config = { projects, ...(this.version > 1 && { version: this.version }) };
      Object.assign(team, { config, ledger, root: join(this.#root, folder) });
      yield folder;
    }
  }
}
