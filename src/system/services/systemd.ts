import { dirname, join } from 'node:path';
import { ourFolder } from '../places';
import type { Environment } from '../programs';
import { mustSucceed, type ServiceManager, succeeds, UNIT_MARKER, type Unit, type UnitCommand } from './manager';

const isTimed = ({ runs }: Unit): boolean => runs === 'each-minute';

/** The last is the one to enable. */
function namesOf(unit: Unit): string[] {
  return ['service', ...(isTimed(unit) ? ['timer'] : [])].map((type) => `needs-${unit.name}.${type}`);
}

function quoted(word: string): string {
  return /^[\w/.,:=@+-]+$/.test(word) ? word : `"${word.replace(/[\\"]/g, '\\$&').replace(/[%$]/g, '$&$&')}"`;
}

function unquoted(word: string): string {
  return word.replace(/^"|"$/g, '').replace(/\\(.)|([%$])\2/g, '$1$2');
}

function texts(unit: Unit, { variables, argv }: UnitCommand): string[] {
  const fileOf = (...lines: string[]): string =>
    `${[`# ${UNIT_MARKER}`, '[Unit]', `Description=${unit.description}`, '', ...lines].join('\n')}\n`;
  // systemd refuses a quote or a backslash in the program's own path, so `env` starts it.
  const words = ['/usr/bin/env', ...Object.entries(variables).map((pair) => pair.join('=')), ...argv];
  const service = [
    '[Service]',
    `ExecStart=${words.map(quoted).join(' ')}`,
    'StandardOutput=null',
    'StandardError=journal',
  ];
  if (!isTimed(unit))
    return [fileOf(...service, 'Restart=always', 'RestartSec=10', '', '[Install]', 'WantedBy=default.target')];
  return [
    // A notice or a wake that it starts must outlive it.
    fileOf(...service, 'Type=oneshot', 'TimeoutStartSec=10min', 'KillMode=process'),
    fileOf('[Timer]', 'OnCalendar=minutely', 'AccuracySec=1s', '', '[Install]', 'WantedBy=timers.target'),
  ];
}

export function systemd(env: Environment): ServiceManager {
  const program = 'systemctl';
  const run = (...args: string[]): void => mustSucceed(program, ['--user', ...args], env);
  const tries = (...args: string[]): boolean => succeeds(program, ['--user', ...args], env);
  const enabled = (unit: Unit): string[] => namesOf(unit).slice(-1);
  return {
    program,
    paths: (unit) => namesOf(unit).map((name) => join(dirname(ourFolder(env, 'CONFIG')), 'systemd/user', name)),
    texts,
    wordsIn: (text) => (/^ExecStart=(.*)/m.exec(text)?.[1]?.match(/"(\\.|[^"\\])*"|\S+/g) ?? []).map(unquoted),
    start(unit) {
      run('daemon-reload');
      run('enable', '--now', ...enabled(unit));
      if (!isTimed(unit)) run('restart', ...enabled(unit));
    },
    stop: (unit) => void tries('disable', '--now', ...enabled(unit)),
    forget: () => void tries('daemon-reload'),
    isActive: (unit) => tries('is-active', ...enabled(unit)),
    isReachable: () => tries('show-environment'),
    setVariable: 'systemctl --user import-environment',
    note: 'It runs while you are logged in. To keep it running after that, run `loginctl enable-linger`.',
  };
}
