import { pick } from '../backlog.js';
import { FIELDS } from '../fields.js';
import { SHAPES } from '../shapes.js';
import { SUBJECTS, TEXT, TITLE } from '../subjects.js';

const onBacklog = (change) => (world, which, how) => world.edit(() => change(world.backlog, which, how, world));

/** `change` returns the item's new properties. */
const onItem = (change) =>
  onBacklog((backlog, which, how, world) => {
    const item = pick(backlog.items, which);
    Object.assign(item, change(item, how, world));
  });

const otherFile = ({ files }, { file }) => files.find((each) => each !== file);
const isRound = ({ items }, item) => items.some((other) => other !== item && other.subject === item.subject);

/** Adds an item with a title like that of one in the other file. Half of them are finished from the start. */
function addSameTitle(backlog, which, how) {
  const { items } = backlog;
  const isUnused = (subject) => SUBJECTS[subject].family === 'tests' && items.every((item) => item.subject !== subject);
  const subjects = [...SUBJECTS.keys()].filter(isUnused).slice(0, 2);
  for (const [at, subject] of subjects.entries()) {
    const status = at === 0 && which % 2 ? 'done' : 'open';
    backlog.add(which, how + at, { subject, status, text: how % 3 ? null : TEXT.first });
  }
}

/** Ticks an item, and copies it with a later date, above or below. */
function recur(backlog, which, how) {
  const item = pick(backlog.items, which);
  if (isRound(backlog, item) || !item.isPresent) return;
  Object.assign(item, { status: 'done', target: item.target ?? '2026-12-26' });
  const next = { ...item, id: item.id && backlog.newId(item.file), status: 'open', target: '2029-03-31', link: null };
  backlog.items.splice(backlog.items.indexOf(item) + (how % 2), 0, next);
}

/** Unrelated work takes an item's place and its ID. */
function replace(backlog, item, which, how) {
  if (!item.isPresent || item.id === null) return;
  if (backlog.add(which, how, { file: item.file, id: item.id })) item.isPresent = false;
}

/** Documents and people mostly draw on different values, so that a lost edit shows. */
export const DOCUMENT_EDITS = {
  add: onBacklog((backlog, which, how) => backlog.add(which, how)),
  addSameTitle: onBacklog(addSameTitle),
  recur: onBacklog(recur),
  reuseId: onBacklog((backlog, which, how) => replace(backlog, pick(backlog.items, which), which, how)),
  replaceRegister: onBacklog((backlog, which, how) => {
    for (const item of backlog.itemsIn(pick(backlog.files, which))) replace(backlog, item, which, how);
  }),

  retitle: onItem((_item, how) => ({ title: pick(Object.values(TITLE), how) })),
  rewrite: onItem((_item, how) => ({ text: pick([...Object.values(TEXT), null], how) })),
  revise: onItem(({ text }) => ({ title: TITLE.reworded, text: text === null ? null : TEXT.revised })),
  annotate: onItem(({ hasNote }) => ({ hasNote: !hasNote })),
  cutToId: onItem(({ isCut }) => ({ isCut: !isCut })),
  setPriority: onItem((_item, how) => ({ priority: pick(['P1', 'P2', null], how) })),
  setTarget: onItem(
    (item, how, { backlog }) => !isRound(backlog, item) && { target: pick(['2026-12-26', '2027-06-30', null], how) },
  ),
  setOwner: onItem(({ owner }) => ({ owner: owner ? null : 'maria' })),
  depend: onItem((item, how, { backlog }) => ({
    blocker: pick([...backlog.items.filter(({ subject }) => subject < item.subject), null], how),
  })),
  acceptTracker: onItem((item, _how, world) => {
    const issue = world.issueOf(item);
    return issue && { status: issue.state, priority: FIELDS.priority.held(issue) };
  }),

  tick: onItem(({ status }, how) => ({
    status: status === 'open' ? pick(['done', 'done', 'done', 'dropped'], how) : 'open',
  })),
  tickAndShorten: onItem(() => ({ status: 'done', title: TITLE.shortened })),
  removeOrRestore: onItem(({ isPresent }) => ({ isPresent: !isPresent })),
  ignore: onItem(({ isIgnored }) => ({ isIgnored: !isIgnored })),
  indent: onItem(({ isIndented }) => ({ isIndented: !isIndented })),
  setSubtasks: onItem(({ subtasks }, how) => ({ subtasks: subtasks > 0 ? 0 : 1 + (how % 2) })),
  move: onItem((item, _how, { backlog, installation }) => {
    // A configuration cannot see the documents of another, so to it the item is simply gone.
    if (installation.isOnDisk) return {};
    const file = otherFile(backlog, item);
    return { file, id: backlog.ids === 'perFile' ? backlog.newId(file) : item.id };
  }),

  reorder: onBacklog(({ items }) => items.reverse()),
  renameFile: onBacklog((backlog, which) => backlog.rename(pick(backlog.files, which))),
  reshapeFile: onBacklog(({ files }, which, how) =>
    Object.assign(pick(files, which), { shape: pick(Object.keys(SHAPES), how) }),
  ),
  emptyFile: onBacklog((backlog, which) => {
    const file = pick(backlog.files, which);
    file.isBlank = !file.isBlank;
    for (const item of backlog.items) if (item.file === file) item.isPresent = !file.isBlank;
  }),
  assignIds: onBacklog((backlog) => {
    if (backlog.ids !== 'none') return;
    backlog.ids = 'perFile';
    for (const item of backlog.items) item.id = backlog.newId(item.file);
  }),
};
