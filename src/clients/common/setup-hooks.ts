import { broken, type CheckResult, ok, warning } from '../../domain/check-result';
import { isMapping } from '../../domain/shape/values';
import { commandOf, type Invocation, invocationIn } from '../../system/settings/invocation';
import type { SettingsFile } from '../../system/settings/settings-file';
import type { Table } from '../../system/settings/toml-statements';
import type { SetupInspection, SetupPart } from '../setup-part';

/** One handler of ours in a client's hooks. */
export interface Hook {
  event: string;
  /** The word after `needs hook`. */
  handler: string;
  matcher?: string;
  /** It may last until its dialog is answered, or a reply comes. */
  waits?: true;
  /** The time-out is in the client's own unit. */
  options: { name?: string; timeout: number; asyncRewake?: true };
}

export const TIMEOUT = 30;
/** For the events with which a session is interrupted or ends. Codex allows no more there. */
export const LAST_MOMENT_TIMEOUT = 3;
export const TURN_EVENTS = ['SessionStart', 'UserPromptSubmit', 'PermissionRequest', 'PostToolUse', 'Stop'];

export function hooksOn(events: string[], handler: string, timeout = TIMEOUT): Hook[] {
  return events.map((event) => ({ event, handler, options: { timeout } }));
}

/** A handler in a client's hooks, whoever put it there. */
export interface Installed {
  event: string;
  matcher: unknown;
  handler: Table;
  /** The group's index and its own: Codex files its trust under them. */
  position: string;
  /** Nothing for another tool's. */
  invocation: Invocation | undefined;
}

function handlersOf(group: unknown): unknown[] {
  return isMapping(group) && Array.isArray(group.hooks) ? group.hooks : [];
}

function ourInvocation(handler: unknown): Invocation | undefined {
  const invocation = isMapping(handler) ? invocationIn(handler.command) : undefined;
  return invocation?.args[0] === 'hook' ? invocation : undefined;
}

export function installedHooks(settings: SettingsFile): Installed[] {
  return Object.entries(settings.table(['hooks'])).flatMap(([event, groups]) =>
    (Array.isArray(groups) ? groups : []).flatMap((group, groupIndex) =>
      handlersOf(group).flatMap((handler, index) => {
        if (!isMapping(handler)) return [];
        const position = `${groupIndex}:${index}`;
        return [{ event, matcher: group.matcher, handler, position, invocation: ourInvocation(handler) }];
      }),
    ),
  );
}

function groupOf({ handler, matcher, waits, options }: Hook, own: Invocation): Table {
  const command = commandOf(own, ['hook', handler, ...(waits ? ['--wait'] : [])]);
  return { ...(matcher && { matcher }), hooks: [{ type: 'command', command, ...options }] };
}

/** Our groups keep their positions, so that other tools' groups keep theirs. */
function merged(groups: unknown[], ours: Table[]): unknown[] {
  const unplaced = [...ours];
  const kept = groups.flatMap((group) => {
    const theirs = handlersOf(group).filter((handler) => !ourInvocation(handler));
    if (theirs.length === handlersOf(group).length) return [group];
    return theirs.length > 0 ? [{ ...(group as Table), hooks: theirs }] : unplaced.splice(0, 1);
  });
  return [...kept, ...unplaced];
}

/** Makes `hooks` the only handlers of ours in the file. */
function setHooks(settings: SettingsFile, hooks: Hook[], own: Invocation): void {
  const present = installedHooks(settings).filter(({ invocation }) => invocation);
  for (const event of new Set([...hooks, ...present].map(({ event }) => event))) {
    const ours = hooks.filter((hook) => hook.event === event).map((hook) => groupOf(hook, own));
    settings.set(['hooks', event], merged(settings.list(['hooks', event]), ours));
  }
}

function serves({ event, invocation, handler }: Installed, hook: Hook): boolean {
  return (
    event === hook.event && invocation?.args[1] === hook.handler && handler.asyncRewake === hook.options.asyncRewake
  );
}

function faultsOf({ settings, mend, checkCommand }: SetupInspection, file: string, hooks: Hook[]): CheckResult[] {
  const installed = installedHooks(settings(file));
  const missing = hooks.filter((hook) => !installed.some((each) => serves(each, hook)));
  const names = missing.map(({ event, handler }) => (handler === hooks[0]?.handler ? event : `${event} (${handler})`));
  const which = missing.length === hooks.length ? 'of ours' : `for ${names.join(', ')}`;
  const stale = installed
    .flatMap(({ invocation }) => (invocation && checkCommand('A hook', invocation)) ?? [])
    .sort((a, b) => Number(b.status === 'broken') - Number(a.status === 'broken'));
  const doesNotWait = (hook: Hook): boolean =>
    !installed.some((each) => serves(each, hook) && each.invocation?.args.includes('--wait'));
  if (missing.length > 0) return [broken(`${file} has no hooks ${which}.`, mend), ...stale.slice(0, 1)];
  if (stale.length > 0 || !hooks.some((hook) => hook.waits && doesNotWait(hook))) return stale.slice(0, 1);
  return [warning('No hook waits for an answer, so dialogs can be answered only in their pane.', mend)];
}

/** `switchedOff` names the client's setting that keeps all hooks from running, where one is set. */
export function hooksPart(
  file: string,
  hooks: Hook[],
  switchedOff: (inspection: SetupInspection) => string | undefined,
): SetupPart {
  return {
    name: 'hooks',
    install: ({ settings, own }) => setHooks(settings(file), hooks, own),
    remove: ({ settings, own }) => setHooks(settings(file), [], own),
    check(inspection) {
      const faults = faultsOf(inspection, file, hooks);
      const setting = switchedOff(inspection);
      if (setting) faults.push(broken(`${setting}, so no hook runs.`, 'Take that setting out.'));
      return faults.length > 0 ? faults : ok(`All ${hooks.length} are in ${file}.`);
    },
  };
}
