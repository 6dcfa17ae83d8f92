import { statSync } from 'node:fs';
import { CLIENTS } from '../../clients/all';
import { type CheckResult, ok, skipped, warning } from '../../domain/errors';
import { iso, millis } from '../../domain/time';
import { SESSIONS } from '../../store/kinds/sessions';
import { Collection } from '../../store/records/collection';
import { hooksIn } from '../../system/launcher/launcher';
import { findProgram } from '../../system/programs/run';
import type { Context } from '../context/context';

/** Files that look right do not show that a client loads them. Only an event does, and an upgrade needs a new one. */
export function eventResults({ store, env }: Context, cwd: string): CheckResult[] {
  const setUp = CLIENTS.filter(({ hooksFile }) => hooksIn(hooksFile?.(env, cwd) ?? '').length > 0);
  const sessions = new Collection(store, SESSIONS).records().filter(({ host, state }) => host === store.host && state);
  return setUp.map(({ name, title }) => {
    const times = sessions.flatMap(({ agent, since }) => (agent === name ? millis(since) : []));
    const last = times.reduce((latest, time) => Math.max(latest, time), 0);
    const program = findProgram(name, env.PATH);
    const mend = `Start \`${name}\`, send a prompt, and run this again. If this stays, its sessions are not seen.`;
    if (last === 0) return skipped(`No event from ${title} is on record.`, mend);
    if (program && statSync(program).ctimeMs > last)
      return warning(`No event from ${title} has arrived since ${program} was installed.`, mend);
    return ok(`An event from ${title} arrived at ${iso(last)}.`);
  });
}
