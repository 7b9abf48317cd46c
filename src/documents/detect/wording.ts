// English words that hint at what a line is. The model weighs them; none decides anything alone.

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** A task starts with one of these. */
export const TASK_VERBS = setOf(`add adopt align allow audit automate avoid build bump cache centralize change clean
  complete configure consider consolidate convert cover create decide decouple deduplicate define delete deploy deprecate
  design detect develop disable document drop eliminate enable enforce enhance establish evaluate expand explore expose
  extend extract figure finalize finish fix generate get handle harden implement improve increase integrate introduce
  investigate launch make merge migrate move optimize pin polish port prepare provide publish reduce refactor remove
  rename replace research resolve restore retire revisit rework rewrite rotate set setup ship show simplify split
  stabilize standardize stop support switch unify update upgrade wire write`);

/** An instruction to the reader, or a step of a routine, starts with one of these. */
export const ROUTINE_VERBS = setOf(`always ask assign check confirm discuss do don ensure follow include join keep link
  mark monitor never open pick prefer prioritize read record report review run see submit track use verify`);

/** A sentence that explains starts with one of these. */
export const SENTENCE_OPENERS = setOf('a all an any each every if it our the there these this we when you');

/** A fault is described with one of these. */
export const FAULT_WORDS = setOf(`broken bug cannot crash crashes dead deprecated doesn duplicate duplicated duplication
  fail fails flaky hardcoded incomplete inconsistent incorrect insufficient lack lacks leak legacy limited missing no not
  only outdated slow stale still unsafe untested unused without wrong`);

export const RULE_WORDS = setOf('always every must never shall should');
