import { broken, type CheckResult, ok } from '../../domain/check-result';
import { mappingIn, textIn } from '../../domain/shape/values';
import { commandOf, type Invocation, invocationIn } from '../../system/settings/invocation';
import type { SettingsFile } from '../../system/settings/settings-file';
import { TIMEOUT } from '../common/setup-hooks';
import type { SetupInspection, SetupPart } from '../setup-part';
import { FORM_TOOL, PLAN_TOOL } from './call';

/** Not `permissionRequest`, which also fires for calls that show no dialog. */
const EVENTS = [
  'sessionStart',
  'userPromptSubmitted',
  'preToolUse',
  'postToolUse',
  'postToolUseFailure',
  'notification',
  'agentStop',
  'sessionEnd',
];
/** Copilot denies a tool whose `preToolUse` hook fails, as ours would once `needs` or Node has gone. */
const NEVER_FAILS = ' || true';

function ourInvocation(handler: unknown): Invocation | undefined {
  const command = textIn(mappingIn(handler).bash);
  const invocation = invocationIn(command.endsWith(NEVER_FAILS) ? command.slice(0, -NEVER_FAILS.length) : command);
  return invocation?.args[0] === 'hook' ? invocation : undefined;
}

function handlerFor(event: string, own: Invocation): object {
  const bash = commandOf(own, ['hook', 'copilot', '--event', event]);
  const handler = { type: 'command', bash, timeoutSec: TIMEOUT };
  return event === 'preToolUse'
    ? { ...handler, bash: bash + NEVER_FAILS, matcher: `${FORM_TOOL}|${PLAN_TOOL}` }
    : handler;
}

/** The file is named after us, yet may hold hooks that the person has added. */
function setHooks(settings: SettingsFile, own: Invocation | undefined): void {
  for (const event of new Set([...EVENTS, ...Object.keys(settings.table(['hooks']))])) {
    const unplaced = own && EVENTS.includes(event) ? [handlerFor(event, own)] : [];
    const handlers = settings.list(['hooks', event]);
    if (unplaced.length === 0 && !handlers.some(ourInvocation)) continue;
    const kept = handlers.flatMap((handler) => (ourInvocation(handler) ? unplaced.splice(0) : [handler]));
    settings.set(['hooks', event], [...kept, ...unplaced]);
  }
}

function faultsOf({ settings, mend, checkCommand }: SetupInspection, file: string): CheckResult[] {
  const servingOf = (event: string): Invocation[] =>
    settings(file)
      .list(['hooks', event])
      .flatMap((handler) => ourInvocation(handler) ?? [])
      .filter(({ args }) => args.join(' ') === `hook copilot --event ${event}`);
  const missing = EVENTS.filter((event) => servingOf(event).length === 0);
  const which = missing.length === EVENTS.length ? 'of ours' : `for ${missing.join(', ')}`;
  if (missing.length > 0) return [broken(`${file} has no hooks ${which}.`, mend)];
  const stale = EVENTS.flatMap(servingOf).flatMap((invocation) => checkCommand('A hook', invocation) ?? []);
  return stale.sort((a, b) => Number(b.status === 'broken') - Number(a.status === 'broken')).slice(0, 1);
}

/** `switchedOff` gives the file whose `disableAllHooks` is in force, if one is. */
export function copilotHooksPart(file: string, switchedOff: () => string | undefined): SetupPart {
  return {
    name: 'hooks',
    install({ settings, own, notes }) {
      if (settings(file).get(['version']) === undefined) settings(file).set(['version'], 1);
      setHooks(settings(file), own);
      const off = switchedOff();
      if (off) notes.push(`disableAllHooks is set in ${off}. No hook runs until you take it out.`);
    },
    remove({ settings }) {
      const hooks = settings(file);
      setHooks(hooks, undefined);
      if (hooks.get(['hooks']) === undefined) hooks.set(['version'], undefined);
    },
    check(inspection) {
      const [faults, off] = [faultsOf(inspection, file), switchedOff()];
      if (off) faults.push(broken(`disableAllHooks is set in ${off}, so no hook runs.`, 'Take that setting out.'));
      return faults.length > 0 ? faults : ok(`All ${EVENTS.length} are in ${file}.`);
    },
  };
}
