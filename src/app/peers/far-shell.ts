import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { errnoOf, NeedsError } from '../../domain/errors';
import { shellWord } from '../../domain/text/shell-words';
import { type Address, orFolder, SSH_FAILED, sshCommand } from '../../peers/ssh/address';
import { refusalIn } from '../../peers/ssh/unattended';
import { type Environment, type RunResult, runAttached, runProgram } from '../../system/programs/run';

const TIMEOUT_MS = 60_000;
/** Only a shell drops the quotes, so a forced command that echoes its request does not pass for one. */
const PROBE = { command: `echo needs 'has' a shell`, answer: 'needs has a shell' };

/** The person's shell on an ssh host, for as long as `peer add` runs. */
export class FarShell {
  /** False behind a forced command. */
  isOffered = false;
  /** Only a person at a terminal can log in. */
  needsPrompt = false;
  private viaMaster = false;
  /** Contains the socket of the connection that the person logged in to. */
  private folder: string | undefined;

  constructor(
    /** For every use of ssh: after a prompt, it shares that connection. */
    public env: Environment,
    readonly address: Address,
  ) {}

  get name(): string {
    return this.address.host;
  }

  connect(mayPrompt: boolean): void {
    let probe = this.attempt(PROBE.command);
    this.viaMaster = probe.status === SSH_FAILED && refusalIn(probe.stderr) !== undefined;
    if (this.viaMaster) probe = this.attempt(PROBE.command);
    if (mayPrompt && this.viaMaster && probe.status === SSH_FAILED) {
      const shared = this.logIn();
      this.needsPrompt = this.attempt(PROBE.command).status === SSH_FAILED;
      this.env = shared;
      probe = this.attempt(PROBE.command);
    }
    this.isOffered = this.reached(probe).stdout.includes(PROBE.answer);
  }

  /** Runs text for the person's own shell there, whichever that is. It throws where ssh itself fails. */
  run(command: string): RunResult {
    return this.reached(this.attempt(command));
  }

  /** Runs one line of `sh`. It is not sent on stdin, which a start-up file may read. A time-out is no error. */
  runScript(script: string, timeoutMs = TIMEOUT_MS): RunResult {
    const result = this.attempt(`/bin/sh -c ${shellWord(script)}`, timeoutMs);
    return errnoOf(result.error) === 'ETIMEDOUT' ? result : this.reached(result);
  }

  close(): void {
    if (this.folder === undefined) return;
    const { program, args } = sshCommand(this.env, this.address, 'true', { extra: ['-O', 'exit'] });
    runProgram(program, args, { env: this.env });
    rmSync(this.folder, { recursive: true, force: true });
  }

  private attempt(command: string, timeoutMs = TIMEOUT_MS): RunResult {
    const { program, args, env } = sshCommand(this.env, this.address, command, { viaMaster: this.viaMaster });
    return runProgram(program, args, { env, timeoutMs, detached: true });
  }

  /** Lets ssh ask its questions once, and gives an environment whose ssh goes through that connection. */
  private logIn(): Environment {
    this.folder = mkdtempSync(join(tmpdir(), 'needs-'));
    const socket = ['-S', join(this.folder, 'ssh').replaceAll('%', '%%')];
    const ssh = [this.env.NEEDS_SSH?.trim() || 'ssh', ...socket.map(shellWord)].join(' ');
    const shared = { ...this.env, NEEDS_SSH: ssh };
    const extra = ['-f', '-N', '-o', 'ControlMaster=yes', '-o', 'ControlPersist=60'];
    const { program, args } = sshCommand(shared, this.address, 'true', { mayPrompt: true, extra });
    if (runAttached(program, args, shared) === 0) return shared;
    throw this.failure('it could not log in.');
  }

  private reached(result: RunResult): RunResult {
    const errno = errnoOf(result.error);
    if (errno === 'ENOENT')
      throw new NeedsError('fault', 'There is no `ssh` on the PATH.', 'Install OpenSSH, or set NEEDS_SSH.');
    if (errno === 'ETIMEDOUT') throw this.failure(`no answer came in ${TIMEOUT_MS / 1000} s.`);
    if (result.status !== SSH_FAILED && result.status !== null) return result;
    const said = result.stderr?.trim() ?? '';
    throw this.failure((refusalIn(said) ?? said.split('\n').at(-1)) || (result.error?.message ?? 'it gave no cause.'));
  }

  private failure(cause: string): NeedsError {
    const { user, host, port } = this.address;
    const login = `ssh ${port ? `-p ${port} ` : ''}${user ? `${user}@` : ''}${host}`;
    const hint = `Check that \`${login}\` logs in, and add the peer again.${orFolder(cause)}`;
    return new NeedsError('fault', `ssh does not reach ${host}: ${cause}`, hint);
  }
}
