import { join } from 'node:path';
import { xmlEscaped } from '../../domain/text/escaped';
import { homeOf } from '../places';
import type { Environment } from '../programs';
import { mustSucceed, type ServiceManager, succeeds, UNIT_MARKER, type Unit, type UnitCommand } from './manager';

const labelOf = ({ name }: Unit): string => `local.needs.${name}`;

const plain = (xml: string): string => xml.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');

function plistOf(unit: Unit, { variables, argv }: UnitCommand): string {
  const text = (value: string): string => `<string>${xmlEscaped(value)}</string>`;
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- ${UNIT_MARKER} -->
<plist version="1.0">
<dict>
  <key>Label</key>${text(labelOf(unit))}
  <key>EnvironmentVariables</key>
  <dict>
${Object.entries(variables)
  .map(([name, value]) => `    <key>${name}</key>${text(value)}`)
  .join('\n')}
  </dict>
  <key>ProgramArguments</key>
  <array>
${argv.map((word) => `    ${text(word)}`).join('\n')}
  </array>
  ${unit.runs === 'each-minute' ? '<key>StartInterval</key><integer>60</integer>' : '<key>KeepAlive</key><true/>'}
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
    paths: (unit) => [pathOf(unit)],
    texts: (unit, command) => [plistOf(unit, command)],
    wordsIn,
    start(unit) {
      // launchd reads the file only as it loads it, and refuses one that is loaded or was disabled.
      tries('bootout', unit);
      tries('enable', unit);
      mustSucceed(program, ['bootstrap', domain, pathOf(unit)], env);
    },
    stop: (unit) => void tries('bootout', unit),
    isActive: (unit) => tries('print', unit),
    isReachable: () => succeeds(program, ['print', domain], env),
    setVariable: 'launchctl setenv',
    note: 'It runs while you are logged in. If macOS asks whether it may read a folder, allow it.',
  };
}
