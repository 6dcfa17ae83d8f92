import { claimedSessionIds } from '../../clients/caller';
import type { Caller } from '../../domain/caller';
import { ourFolder } from '../../system/places';
import { type About, ProcessNote } from '../../system/process-notes';
import { homeVariablesOf, lineage } from '../../system/processes';
import type { Environment } from '../../system/programs';
import { realPathOf } from '../../system/work-files';

/** A command with a home and a store of its own, as in a test or the demo, has nothing of the real person's to act on. */
function isApart(env: Environment, store: string, theirs: Environment, about: About): boolean {
  return theirs !== env && !!env.HOME && env.HOME !== theirs.HOME && realPathOf(store) !== realPathOf(about.store);
}

/** The nearest ancestor that runs a session. The command's environment may hide the state folder, but theirs shows it. */
export function enclosingProcess(env: Environment, store: string): { note: ProcessNote; client: string } | undefined {
  const homes = new Map([[ourFolder(env, 'STATE'), env]]);
  for (const ancestor of lineage(env)) {
    const started = homeVariablesOf(ancestor.pid);
    const folder = started.HOME && ourFolder(started, 'STATE');
    if (folder && !homes.has(folder)) homes.set(folder, started);
    for (const home of homes.values()) {
      const note = new ProcessNote(home, ancestor);
      const about = note.about();
      if (about && !isApart(env, store, home, about)) return { note, client: about.client };
    }
  }
  return undefined;
}

/** A command that descends from a session's process is that agent's. Its environment only picks among that process's sessions. */
export function callerByProcess(caller: Caller, env: Environment, store: string): Caller {
  const found = enclosingProcess(env, store);
  if (!found) return caller;
  const { note, client } = found;
  const sessionId = claimedSessionIds(client, env).find((id) => id !== '' && note.has(id)) ?? note.onlySession();
  return { ...caller, role: 'agent', sessionId, variables: [] };
}
