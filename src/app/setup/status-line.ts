import { commandOf, type Invocation, invocationIn } from './invocation';
import type { SettingsFile } from './settings-file';

export const STATUS_LINE = ['statusLine'];

export function statusLineInvocation(settings: SettingsFile): Invocation | undefined {
  const invocation = invocationIn(settings.get([...STATUS_LINE, 'command']));
  return invocation?.args[0] === 'hook' && invocation.args[1] === 'statusline' ? invocation : undefined;
}

/** The user's own command, whether or not it is wrapped yet. Ours is the only record of it that is needed. */
function usersCommand(settings: SettingsFile): string | undefined {
  const args = statusLineInvocation(settings)?.args;
  if (args) return args.includes('--wrap') ? args[args.indexOf('--wrap') + 1] : undefined;
  const { command } = settings.table(STATUS_LINE);
  return typeof command === 'string' && command.trim() !== '' ? command : undefined;
}

export function wrapStatusLine(settings: SettingsFile, own: Invocation): void {
  const theirs = usersCommand(settings);
  const command = commandOf(own, ['hook', 'statusline', ...(theirs ? ['--wrap', theirs] : [])]);
  settings.set(STATUS_LINE, { ...settings.table(STATUS_LINE), type: 'command', command });
}

export function unwrapStatusLine(settings: SettingsFile): void {
  if (!statusLineInvocation(settings)) return;
  const command = usersCommand(settings);
  settings.set(STATUS_LINE, command && { ...settings.table(STATUS_LINE), command });
}
