import type { ChangeType } from '../../model/change.js';
import type { ServiceError } from '../../model/errors.js';
import { type Issue, type IssueHandle, isSet, membersOf } from '../../model/issue.js';
import { nameOf } from '../../model/item.js';
import type { Cause, LoggedWrite } from '../../model/logged-change.js';
import type { Write } from '../../model/marker.js';
import type { ServiceContext } from '../../model/service.js';
import { handleOfIssue } from '../../reconcile/matching/sides.js';
import type { ItemName } from '../../reconcile/step.js';
import type { ChangeLog, ChangeNote, RunInfo } from '../../state/change-log.js';

interface Intended {
  subject: string;
  type: ChangeType;
  item: ItemName;
  /** As it is now. Null for a create. */
  issue: Issue | null;
  writes: readonly Write[];
  cause: Cause | undefined;
}

/** For a job that the first release queued. */
const NO_CAUSE: Cause = { reason: 'No reason was recorded.', commit: null, line: null };

function loggedWrite({ trackerField, field, value, remove, stated }: Write, issue: Issue | null): LoggedWrite {
  const from = issue?.values[trackerField] ?? null;
  const members = () => [
    ...new Set([...membersOf(from).filter((each) => !remove.includes(each)), ...membersOf(value)]),
  ];
  return { trackerField, field, from, to: isSet(value) || isSet(from) ? members() : value, stated };
}

/** One apply job's part of the change log. It also gives the process's log one line for each change. */
export class JobLog {
  readonly #log: ChangeLog;
  readonly #run: RunInfo;
  readonly #context: Pick<ServiceContext, 'clock' | 'logger'>;
  readonly #noted = new Map<string, ChangeNote>();

  constructor(log: ChangeLog, run: RunInfo, context: Pick<ServiceContext, 'clock' | 'logger'>) {
    this.#log = log;
    this.#run = run;
    this.#context = context;
  }

  /** Call it before the write, so that a crash leaves none unrecorded. */
  note(intended: readonly Intended[]): Promise<void> {
    const notes = intended.map(({ subject, type, item, issue, writes, cause = NO_CAUSE }): ChangeNote => {
      const [{ key, path, id, title }, { reason, commit, line }] = [item, cause];
      return {
        subject,
        at: this.#context.clock.now(),
        type,
        item: { key, path, id, title },
        issue: issue && handleOfIssue(issue),
        writes: writes.map((write) => loggedWrite(write, issue)),
        reason,
        commit,
        line,
      };
    });
    for (const note of notes) this.#noted.set(note.subject, note);
    return this.#log.note(this.#run, notes);
  }

  /** `issue` is that of a create. */
  async confirm(outcomes: readonly { subject: string; error: ServiceError | null; issue?: IssueHandle }[]) {
    const known = outcomes.flatMap(({ subject, error, issue }) =>
      error?.mayHaveLanded && !issue ? [] : { subject, isApplied: !error, issue: issue ? handleOfIssue(issue) : null },
    );
    await this.#log.confirm(this.#run, known);
    for (const { subject, isApplied, issue: made } of known) {
      const note = this.#noted.get(subject);
      if (!note || !isApplied) continue;
      const { type, item, reason, commit } = note;
      const [issue, fields] = [(made ?? note.issue)?.ref, [...new Set(note.writes.map(({ field }) => field))]];
      const about = {
        runId: this.#run.run,
        project: this.#run.project.name,
        item: item.key,
        issue,
        type,
        fields,
        commit,
      };
      this.#context.logger.info(about, `${type} ${issue} "${nameOf(item)}": ${reason}`);
    }
  }
}
