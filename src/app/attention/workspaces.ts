import type { MarkRecord } from '../../../schemas/fleet';
import type { Session } from '../../../schemas/session';
import { isStopped, workspaceMarks } from '../../domain/attention/mark';
import { NeedsError } from '../../domain/errors';
import { checkedWord } from '../../domain/text/words';
import { millis } from '../../domain/time';
import { MARKS, markName } from '../../store/kinds/fleet';
import { Shelf } from '../../store/shelf';
import { update, withShelf } from '../../store/update';
import type { Context } from '../context';

export interface Workspace {
  host: string;
  /** Null for the whole host. */
  tmuxSession: string | null;
  state: string;
}

export function writeMark(context: Context, mark: MarkRecord): void {
  withShelf(context.store, MARKS, (shelf) => {
    // A host's mark and those of its tmux sessions overrule each other by time, so each must follow all of them.
    const related = shelf.records().filter(({ type, host }) => type === mark.type && host === mark.host);
    const now = related.reduce((latest, { stamp }) => Math.max(latest, millis(stamp?.at) + 1), context.now());
    update(shelf, markName(mark), { by: context.caller.role, now, startsOver: true }, () => mark);
  });
}

function readMarks({ store }: Context): MarkRecord[] {
  return new Shelf(store, MARKS).records();
}

function workspaceOf({ host, target, state }: MarkRecord): Workspace {
  return { host, tmuxSession: target || null, state };
}

export function listWorkspaces(context: Context): Workspace[] {
  return readMarks(context)
    .filter(({ type }) => type === 'workspace')
    .map(workspaceOf);
}

/** Records a deliberate stop, or its end. It touches no session. `place` is `HOST` or `HOST:TMUX_SESSION`. */
export function markWorkspace(context: Context, place: string, typedState: string): Workspace {
  const state = checkedWord(typedState, ['stopped', 'running'], 'The state');
  const [host = '', ...rest] = place.trim().split(':');
  if (host === '') throw new NeedsError('usage', 'The host is missing.', 'Write HOST, or HOST:TMUX_SESSION.');
  const mark: MarkRecord = { type: 'workspace', host, target: rest.join(':'), state };
  writeMark(context, mark);
  return workspaceOf(mark);
}

/** A new session shows that its workspace runs again. */
export function markRunning(context: Context, session: Session): void {
  const marks = readMarks(context);
  if (!isStopped(marks, session)) return;
  for (const { host, target, state } of workspaceMarks(marks, session)) {
    if (state === 'stopped') writeMark(context, { type: 'workspace', host, target, state: 'running' });
  }
}
