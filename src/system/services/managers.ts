import { dirname, join } from 'node:path';
import { NeedsError } from '../../domain/errors';
import { xmlEscaped } from '../../domain/text/visible';
import { homeOf, ourFolder } from '../files/places';
import { LOCAL_NETWORK_MEND } from '../network/local-network';
import { type Environment, type RunResult, runProgram, whyFailed } from '../programs/run';
import { pause } from '../sleep';

/** A program that the system runs for the person, in no manager's terms. */
export interface Unit {
  /** One word, such as `tick`. */
  name: string;
  description: string;
  /** What follows its name on the command line. */
  args?: string[];
  /** It runs to its end each minute. Any other is started again whenever it ends. */
  isTimed: boolean;
}

/** launchd or systemd, for this user. */
export interface ServiceManager {
  program: string;
  /** The path and the text of each of its files. The command is in the first. */
  files(unit: Unit, variables?: Record<string, string>, argv?: string[]): { file: string; text: string }[];
  /** The command in a file that we wrote, as `NAME=value` words and then the arguments. */
  wordsIn(text: string): string[];
  start(unit: Unit): void;
  /** It never throws: the unit may not be loaded. */
  stop(unit: Unit): void;
  /** Called once the files are gone. */
  forget?(): void;
  isActive(unit: Unit): boolean;
  /** A container, or a shell that no login started, often has the program and no manager behind it. */
  isReachable(): boolean;
  /** The command that gives its units a variable. */
  setVariable: string;
  note: string;
}

/** In every file that we write. A file of the same name without it is not ours. */
export const UNIT_MARKER = 'Written by needs setup.';
export const CRON_INSTEAD = 'Where there is none, run `needs setup service --remove` and `needs setup cron`.';
const TIMEOUT_MS = 30_000;
/** launchd gives a job 20 s to end before it kills it. */
const RETRY_FOR_MS = 25_000;
/** How `bootstrap` fails until the job that `bootout` stopped is gone: EIO, EEXIST, EINPROGRESS or EALREADY. */
const STILL_UNLOADING = [5, 17, 36, 37];

function succeeds(program: string, args: string[], env: Environment): boolean {
  return runProgram(program, args, { env, timeoutMs: TIMEOUT_MS }).status === 0;
}

/** It runs the program again for a while, as long as it exits with a status that `mayPass`. */
function mustSucceed(program: string, args: string[], env: Environment, mayPass: number[] = []): void {
  const run = (): RunResult => runProgram(program, args, { env, timeoutMs: TIMEOUT_MS });
  let result = run();
  for (
    const end = performance.now() + RETRY_FOR_MS;
    mayPass.includes(result.status ?? 0) && performance.now() < end;
  ) {
    pause(250);
    result = run();
  }
  if (result.status === 0) return;
  const message = `\`${[program, ...args].join(' ')}\` failed: ${whyFailed(result)}`;
  throw new NeedsError('fault', message, `Run it again from a login session. ${CRON_INSTEAD}`);
}

function quoted(word: string): string {
  return /^[\w/.,:=@+-]+$/.test(word) ? word : `"${word.replace(/[\\"]/g, '\\$&').replace(/[%$]/g, '$&$&')}"`;
}

function unquoted(word: string): string {
  return word.replace(/^"|"$/g, '').replace(/\\(.)|([%$])\2/g, '$1$2');
}

export function systemd(env: Environment): ServiceManager {
  const program = 'systemctl';
  const run = (...args: string[]): void => mustSucceed(program, ['--user', ...args], env);
  const tries = (...args: string[]): boolean => succeeds(program, ['--user', ...args], env);
  const enabled = ({ name, isTimed }: Unit): string => `needs-${name}.${isTimed ? 'timer' : 'service'}`;
  return {
    program,
    files({ name, description, isTimed }, variables = {}, argv = []) {
      const fileOf = (type: string, lines: string): { file: string; text: string } => ({
        file: join(dirname(ourFolder(env, 'CONFIG')), `systemd/user/needs-${name}.${type}`),
        text: `# ${UNIT_MARKER}\n[Unit]\nDescription=${description}\n\n${lines}\n`,
      });
      // systemd refuses a quote or a backslash in the program's own path, so `env` starts it.
      const words = ['/usr/bin/env', ...Object.entries(variables).map((pair) => pair.join('=')), ...argv];
      const service = `[Service]\nExecStart=${words.map(quoted).join(' ')}\nStandardOutput=null\nStandardError=journal`;
      if (!isTimed)
        return [fileOf('service', `${service}\nRestart=always\nRestartSec=10\n\n[Install]\nWantedBy=default.target`)];
      return [
        // A notice or a wake that it starts must outlive it.
        fileOf('service', `${service}\nType=oneshot\nTimeoutStartSec=10min\nKillMode=process`),
        fileOf('timer', '[Timer]\nOnCalendar=minutely\nAccuracySec=1s\n\n[Install]\nWantedBy=timers.target'),
      ];
    },
    wordsIn: (text) => (/^ExecStart=(.*)/m.exec(text)?.[1]?.match(/"(\\.|[^"\\])*"|\S+/g) ?? []).map(unquoted),
    start(unit) {
      run('daemon-reload');
      run('enable', '--now', enabled(unit));
      if (!unit.isTimed) run('restart', enabled(unit));
    },
    stop: (unit) => void tries('disable', '--now', enabled(unit)),
    forget: () => void tries('daemon-reload'),
    isActive: (unit) => tries('is-active', enabled(unit)),
    isReachable: () => tries('show-environment'),
    setVariable: 'systemctl --user import-environment',
    note: 'The service runs while you are logged in. To keep it running after that, run `loginctl enable-linger`.',
  };
}

const labelOf = ({ name }: Unit): string => `local.needs.${name}`;

const plain = (xml: string): string => xml.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');

function plistOf(unit: Unit, variables: Record<string, string>, argv: string[]): string {
  const text = (value: string): string => `<string>${xmlEscaped(value)}</string>`;
  const settings = Object.entries(variables).map(([name, value]) => `    <key>${name}</key>${text(value)}`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- ${UNIT_MARKER} -->
<plist version="1.0">
<dict>
  <key>Label</key>${text(labelOf(unit))}
  <key>EnvironmentVariables</key>
  <dict>
${settings.join('\n')}
  </dict>
  <key>ProgramArguments</key>
  <array>
${argv.map((word) => `    ${text(word)}`).join('\n')}
  </array>
  ${unit.isTimed ? '<key>StartInterval</key><integer>60</integer>' : '<key>KeepAlive</key><true/>'}
  <key>RunAtLoad</key><true/>
  <key>AbandonProcessGroup</key><true/>
</dict>
</plist>
`;
}

function wordsIn(plist: string): string[] {
  const strings = plist.matchAll(/(?:<key>(\w+)<\/key>\s*)?<string>([^<]*)<\/string>/g);
  return [...strings].flatMap(([, key, value = '']) => (key === 'Label' ? [] : (key ? `${key}=` : '') + plain(value)));
}

export function launchd(env: Environment): ServiceManager {
  const program = 'launchctl';
  const domain = `gui/${process.getuid?.()}`;
  const pathOf = (unit: Unit): string => join(homeOf(env), 'Library/LaunchAgents', `${labelOf(unit)}.plist`);
  const tries = (verb: string, unit: Unit): boolean => succeeds(program, [verb, `${domain}/${labelOf(unit)}`], env);
  return {
    program,
    files: (unit, variables = {}, argv = []) => [{ file: pathOf(unit), text: plistOf(unit, variables, argv) }],
    wordsIn,
    start(unit) {
      // launchd reads the file only as it loads it, and refuses one that is loaded or was disabled.
      tries('bootout', unit);
      tries('enable', unit);
      mustSucceed(program, ['bootstrap', domain, pathOf(unit)], env, STILL_UNLOADING);
    },
    stop: (unit) => void tries('bootout', unit),
    isActive: (unit) => tries('print', unit),
    isReachable: () => succeeds(program, ['print', domain], env),
    setVariable: 'launchctl setenv',
    note: `The service runs while you are logged in. If macOS asks whether it may read a folder, allow it. ${LOCAL_NETWORK_MEND}.`,
  };
}
