import type { AgentProcess, Session } from '../../../schemas/session';
import { clientNamed } from '../../clients/all';
import { isProgramOf } from '../../clients/caller';
import { messageOf } from '../../domain/errors';
import { homeOf } from '../../system/places';
import { ProcessNote } from '../../system/process-notes';
import { homeVariablesOf, isShell, type ProcessInfo, processInfo, runsPersonsCommands } from '../../system/processes';
import type { Context } from '../context/context';

// All that descends from a noted process is its agent's, so a process that also starts the person's commands gets no note.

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

/** After a client's event. */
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
    if (state === 'ended') {
      note.remove(id);
      // An agent can send its own session's end, and its client is never the person's shell.
      if (!isClient) note.discardIfUnused();
    } else if (info && (isAgentsOwn(context, info) || (isClient && pid === 1)))
      note.add(id, { client: agent, store: context.store.root });
  });
}

/** After `needs report`, which cannot change the note of a client's process. */
export function noteReportingProcess(context: Context, session: Session, wasNamed: boolean): void {
  const { env, store } = context;
  changeNote(context, session, (note, { pid }) => {
    if (note.about()?.client) return;
    if (session.state === 'ended') {
      note.remove(session.id);
      note.discardIfUnused();
      return;
    }
    const info = note.has(session.id) ? undefined : processInfo(pid, env);
    // A script shares its process group with its commands. A terminal or a scheduler that ran the report does not.
    const isReporter = info && (wasNamed || info.group === processInfo(process.pid, env)?.group);
    if (isReporter && isAgentsOwn(context, info)) note.add(session.id, { client: '', store: store.root });
  });
}
