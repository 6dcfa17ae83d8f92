import { NeedsError } from '../../domain/errors';
import { shellWord } from '../../domain/text/shell-words';
import { SECOND } from '../../domain/time';
import type { Environment } from '../../system/programs/run';
import { type Address, sshCommand } from './address';
import { type Frame, FrameReader } from './frames';

/** A peer that sends nothing for this long is frozen, or cut off. */
export const SILENCE_MS = 20 * SECOND;
/** The status with which ssh reports a failure of its own. */
export const SSH_FAILED = 255;

/** How the ssh process ended. */
export interface Ending {
  status: number | null;
  /** The end of its stderr, or why it could not start. */
  said: string;
}

export function serveCommand(env: Environment, address: Address): ReturnType<typeof sshCommand> {
  const { command = 'needs', path } = address;
  const remote = `${command} serve-peer${path ? ` ${shellWord(`--dir=${path}`)}` : ''}`;
  // No ssh agent or X display is forwarded. We may kill this ssh at any time, so it must not become the master of the
  // person's own sessions.
  return sshCommand(env, address, remote, { extra: ['-a', '-x', '-o', 'ControlMaster=no'] });
}

function lastLines(text: string): string {
  const lines = text.split('\n').map((line) => line.replace(/\p{Cc}/gu, '').trim());
  return lines.filter(Boolean).slice(-3).join(' ').slice(-500);
}

/** `peer add` takes the name of a missing folder for a host's, so the hint for an unknown host mentions folders. */
export function orFolder(cause: string): string {
  return cause.includes('Could not resolve') ? ' If you meant a folder, make it first.' : '';
}

/** What comes from the serving end: its frames, or the cause of their end. */
export class Incoming extends FrameReader {
  constructor(host: string) {
    super('this machine', host);
  }

  override next(): Frame | undefined {
    const frame = super.next();
    if (frame?.type !== 'failed') return frame;
    throw new NeedsError('fault', `On ${this.there}: ${lastLines(frame.message)}`, lastLines(frame.hint));
  }

  silent(): NeedsError {
    const message = `${this.there} has sent nothing for ${SILENCE_MS / SECOND} s.`;
    return new NeedsError('fault', message, 'It may be asleep, or cut off. Nothing is lost.');
  }

  ended({ status, said }: Ending): NeedsError {
    const host = this.there;
    const cause = lastLines(said) || lastLines(this.banner) || `ssh ended with ${status ?? 'a signal'}.`;
    const fault = (message: string, hint: string): NeedsError => new NeedsError('fault', message, hint);
    if (this.isGreeted) return fault(`The connection to ${host} was lost: ${cause}`, 'Nothing is lost. Sync again.');
    if (status === SSH_FAILED || status === null) {
      const hint = `Check that \`ssh ${host}\` logs in without a question.${orFolder(cause)}`;
      return fault(`ssh could not reach ${host}: ${cause}`, hint);
    }
    if (said.includes('is not a command'))
      return fault(`\`needs\` on ${host} is too old to sync over ssh.`, `Upgrade needs on ${host}.`);
    const hint = `Run \`needs setup launcher\` on ${host}, and then \`needs peer add\` here.`;
    return fault(`\`needs\` did not start on ${host}: ${cause}`, hint);
  }
}
