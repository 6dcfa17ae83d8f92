import { ok, warning } from '../../domain/check-result';
import { orNothing } from '../../domain/errors';
import { commandOf, type Invocation, invocationIn } from '../../system/settings/invocation';
import { SettingsFile } from '../../system/settings/settings-file';
import type { SetupInspection, SetupPart } from '../setup-part';

const STATUS_LINE = ['statusLine'];

function statusLineInvocation(settings: SettingsFile): Invocation | undefined {
  const invocation = invocationIn(settings.get([...STATUS_LINE, 'command']));
  return invocation?.args[0] === 'hook' && invocation.args[1] === 'statusline' ? invocation : undefined;
}

/** The user's own command, whether or not it is wrapped yet. Our `--wrap` is the only place that keeps it. */
function usersCommand(settings: SettingsFile): string | undefined {
  const args = statusLineInvocation(settings)?.args;
  if (args) return args.includes('--wrap') ? args[args.indexOf('--wrap') + 1] : undefined;
  const { command } = settings.table(STATUS_LINE);
  return typeof command === 'string' && command.trim() !== '' ? command : undefined;
}

function wrapStatusLine(settings: SettingsFile, own: Invocation): void {
  const theirs = usersCommand(settings);
  const command = commandOf(own, ['hook', 'statusline', ...(theirs ? ['--wrap', theirs] : ['--hints'])]);
  settings.set(STATUS_LINE, { ...settings.table(STATUS_LINE), type: 'command', command });
}

function unwrapStatusLine(settings: SettingsFile): void {
  if (!statusLineInvocation(settings)) return;
  const command = usersCommand(settings);
  settings.set(STATUS_LINE, command && { ...settings.table(STATUS_LINE), command });
}

/** `layers` gives the settings that apply in this directory, the strongest first. */
export function statusLinePart(file: string, layers: (inspection: SetupInspection) => SettingsFile[]): SetupPart {
  return {
    name: 'statusLine',
    install({ settings, own, isPreview }) {
      // Printing is the way round a file that cannot be edited, so it must not fail on one.
      if (isPreview) orNothing(() => settings(file).set(STATUS_LINE, SettingsFile.read(file).table(STATUS_LINE)));
      wrapStatusLine(settings(file), own);
    },
    remove: ({ settings }) => unwrapStatusLine(settings(file)),
    check(inspection) {
      const layer = layers(inspection).find((each) => each.get(STATUS_LINE) !== undefined) ?? inspection.settings(file);
      const invocation = statusLineInvocation(layer);
      if (invocation)
        return inspection.checkCommand('The status line', invocation) ?? ok('It records quota, context use and cost.');
      const mend =
        layer.file.path === file ? inspection.mend : 'Wrap that command with `needs hook statusline --wrap COMMAND`.';
      return warning(`The status line in ${layer.file.path} is not ours, so quota and cost stay unknown.`, mend);
    },
  };
}
