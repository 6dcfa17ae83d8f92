import { join } from 'node:path';
import type { Environment } from '../../system/programs/run';

// How ssh runs where nobody watches, for an ssh peer and for git alike. It asks nothing, and it makes a connection of its
// own, as the person's ControlMaster may have died in a sleep. Their master is tried only after a refused login: some
// hosts want a second factor, which the master has given.

/** The line in which ssh says that a login was refused. A jump host's is not the last. */
export function refusalIn(said: string): string | undefined {
  return /.*(?:Permission denied \(|Host key verification failed|Too many authentication failures).*/.exec(said)?.[0];
}

/** The options for ssh, and the environment that brings them to each jump host's ssh. */
export function unattended(env: Environment, viaMaster: boolean): { options: string[]; env: Environment } {
  // We may kill this ssh at any time, so it must never become the master of the person's own sessions.
  const settings = ['BatchMode=yes', 'ControlMaster=no', ...(viaMaster ? [] : ['ControlPath=none'])];
  const options = settings.flatMap((setting) => ['-o', setting]);
  const forJumps = {
    SHELL: join(__dirname, 'proxy-shell.sh'),
    NEEDS_SHELL: env.NEEDS_SHELL || env.SHELL || '/bin/sh',
    NEEDS_SSH_OPTIONS: options.join(' '),
  };
  // For an ssh that a script starts, which gets no options. Before 8.4, OpenSSH knows only the second variable.
  return { options, env: { ...env, ...forJumps, SSH_ASKPASS_REQUIRE: 'never', SSH_ASKPASS: 'false' } };
}
