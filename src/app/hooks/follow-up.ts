import { NEED_ID } from '../../../schemas/names';
import type { Pane } from '../../../schemas/need';
import type { AgentProcess, Session } from '../../../schemas/session';
import { clientNamed } from '../../clients/all';
import { isProgramOf } from '../../clients/caller';
import { messageOf } from '../../domain/errors';
import { same } from '../../domain/hash';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { withInterjection } from '../../domain/sessions/conversation';
import { lastTurnOf } from '../../domain/sessions/message';
import { type SessionEvent, waitOf } from '../../domain/sessions/transitions';
import { iso } from '../../domain/time';
import { NeedReader } from '../../store/records/need-reader';
import { homeOf } from '../../system/files/places';
import {
  homeVariablesOf,
  isShell,
  type ProcessInfo,
  processInfo,
  runsPersonsCommands,
} from '../../system/programs/processes';
import { noteLastTurn, ProcessNote } from '../../system/state/notes';
import { forgetSteps } from '../../system/state/session-folder';
import type { Context } from '../context/context';
import { promptNotices, startJob } from '../context/jobs';
import { followDialogs } from '../dialogs/records';
import { stampPane } from '../needs/asker';
import { withNeed } from '../needs/find';
import { followSession } from '../outbox/carriers';
import { isPending, needsOfSession } from '../outbox/news';
import { beginTask } from '../sessions/changes';
import { resumeWorkspace } from '../sessions/hosts';
import { readWhereInView } from '../sessions/in-view';
import { ownSessions } from '../sessions/indexed';
import { noteLaunch } from '../sessions/launch';
import { changeSession, readSession, type SessionChange } from '../sessions/records';
import { announceWait, awaitsPlacing } from '../substates/place';

/** What follows from a session's record having changed. */
export function followUp(context: Context, event: SessionEvent, change: SessionChange): void {
  const { before, after } = change;
  if (event.type !== 'report') noteClientProcess(context, after, event.type === 'start' && event.followsClear);
  if (after.since !== before?.since) noteLastTurn(context.env, [context.store.root, after.id], lastTurnOf(after));
  followTurn(context, event, change);
  announceWait(context, change);
  followDialogs(context, event, change);
  const hasFailed = event.type === 'report' && (after.state === 'failed' || after.limit !== undefined);
  if (hasFailed || (before && waitOf(before) && !waitOf(after))) promptNotices(context);
  if (awaitsPlacing(context, after)) startJob(context, { type: 'place', sessionId: after.id });
  const isNew =
    event.type === 'start' || !before?.state || before.state === 'ended' || !same(before.process, after.process);
  if (isNew && after.state !== 'ended') resumeWorkspace(context, after);
  // After `/clear` the process has a new session id. Closed needs move to it too, as their rulings may yet be changed.
  if (event.type === 'start' && event.followsClear)
    for (const id of endReplaced(context, after)) handTo(context, after, needsOfSession(context, id));
  const mayHaveSwitched = isNew && after.state !== 'ended' && !after.process?.isShared;
  if (mayHaveSwitched && clientNamed(after.agent)?.switchesSessionSilently) endReplaced(context, after);
  followSession(context, after);
  const hasMoved = after.pane && !same(after.pane, before?.pane);
  if (hasMoved) handTo(context, after, needsOfSession(context, after.id).filter(isPending));
}

/** Notes on this host what only a hook can know of a turn. */
function followTurn(context: Context, event: SessionEvent, { before, after }: SessionChange): void {
  if (after.turn !== before?.turn && event.type !== 'tool-start' && event.type !== 'tool-end')
    forgetSteps(context.env, after.id);
  if (event.type === 'start' || event.type === 'prompt') noteLaunch(context, after, event.settings);
  const last = after.exchanges?.at(-1);
  const isNewTask = last?.by === 'person' && last.text === after.task && last.at !== before?.exchanges?.at(-1)?.at;
  if (isNewTask) beginTask(context, after);
  if (event.type === 'turn-end' || event.type === 'end') readWhereInView(context, [after]);
}

/** A reply that a running turn was told is an exchange, but starts no turn and no task. */
export function noteInterjection(context: Context, text: string): void {
  changeSession(
    context,
    context.caller.sessionId,
    (session) => session && withInterjection(session, text, iso(context.now())),
  );
}

// A need names its asker by session and pane, and both can change under it.

function paneFor(session: Session, old: Pane): Pane {
  const { socket: _socket, ...rest } = old;
  return { ...(session.pane ? { ...rest, ...session.pane } : old), sessionId: session.id };
}

function handTo(context: Context, session: Session, needs: readonly NeedWithRulings[]): void {
  for (const { need } of needs.filter(({ need }) => !same(need.pane, paneFor(session, need.pane)))) {
    withNeed(context, need, (found, needReader) =>
      stampPane(context, needReader, found, paneFor(session, found.need.pane)),
    );
  }
}

/** Ends the sessions that this one's process ran before it, and gives their ids. */
function endReplaced(context: Context, heir: Session): string[] {
  const others = ownSessions(context).filter(
    ({ id, process }) => id !== heir.id && process && same(process, heir.process),
  );
  // The old session normally reports its own end first, but that hook can be cut short.
  const ended = ({ dialog, wait, awaitsVerdict, ...session }: Session): Session | undefined =>
    session.isReplaced ? undefined : { ...session, state: 'ended', since: iso(context.now()), isReplaced: true };
  for (const { id } of others) changeSession(context, id, (session) => session && ended(session));
  return others.map(({ id }) => id);
}

/** An MCP server may have no session id, or an old one. The hook event after `needs_add` has the right one. */
export function adoptAddedNeed(context: Context, addResult: string): void {
  const session = readSession(context, context.caller.sessionId);
  const id = new RegExp(NEED_ID).exec(addResult)?.[0];
  const found = id === undefined ? undefined : new NeedReader(context.store).read(id).found;
  if (session && found?.need.pane.host === session.host && isPending(found)) handTo(context, session, [found]);
}

// Every command under a noted process counts as its agent's. So a process that also runs the person's gets no note.

function isAgentsOwn({ env }: Context, info: ProcessInfo): boolean {
  if (runsPersonsCommands(info)) return false;
  // A program that gives `needs` another home than its own is a test, and plays the person too. A shell may have
  // changed its own since it started.
  const home = isShell(info) ? undefined : homeVariablesOf(info.pid).HOME;
  return home === undefined || home === homeOf(env);
}

/** A failure must not lose the event. The session's commands are then known by their environment alone. */
function changeNote(
  context: Context,
  { process }: Session,
  change: (note: ProcessNote, of: AgentProcess) => void,
): void {
  try {
    if (process?.startedAt) change(new ProcessNote(context.env, process), process);
  } catch (error) {
    context.warn(`The session's process could not be noted: ${messageOf(error)}`);
  }
}

/** After a client's event, so that the commands under its process are known as this session's. */
export function noteClientProcess(context: Context, session: Session, followsClear = false): void {
  const { id, agent, state } = session;
  const client = clientNamed(agent);
  if (!client) return;
  changeNote(context, session, (note, { pid, isShared }) => {
    const isAlone = !isShared && state !== 'ended' && (followsClear || client.switchesSessionSilently);
    if (isAlone) note.removeAllBut(id);
    if (state !== 'ended' && note.has(id)) return;
    const info = processInfo(pid, context.env);
    const isClient = info !== undefined && isProgramOf(client, info);
    // A client's process keeps its note, or an agent could send its own session's end and then pass for the person.
    if (state === 'ended') note.remove(id, { keepsNote: isClient });
    else if (info && (isAgentsOwn(context, info) || (isClient && pid === 1)))
      note.add(id, { client: agent, store: context.store.root });
  });
}

/** After `needs report`, which cannot change the note of a client's process. */
export function noteReportingProcess(context: Context, session: Session, wasNamed: boolean): void {
  const { env, store } = context;
  changeNote(context, session, (note, { pid }) => {
    if (note.about()?.client) return;
    if (session.state === 'ended') return note.remove(session.id);
    const info = note.has(session.id) ? undefined : processInfo(pid, env);
    // A script shares its process group with its commands. A terminal or a scheduler that ran the report does not.
    const isReporter = info && (wasNamed || info.group === processInfo(process.pid, env)?.group);
    if (isReporter && isAgentsOwn(context, info)) note.add(session.id, { client: '', store: store.root });
  });
}
