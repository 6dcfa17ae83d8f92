import { broken, ok, warning } from '../../domain/errors';
import { isMapping } from '../../domain/shape/values';
import { type Guard, guarded, unguarded } from '../../system/launcher/guards';
import { commandOf, type Invocation, invocationIn } from '../../system/launcher/launcher';
import type { Table } from '../../system/settings/edit-toml';
import { fileThatSets, type SettingsFile } from '../../system/settings/settings-file';
import type { SetupContext, SetupPart, SetupPlan } from './setup-parts';

/** One handler of ours in a client's hooks. */
export interface Hook {
  event: string;
  /** The words after `needs hook`. */
  args: string[];
  matcher?: string;
  /** Where the usual one would not do. */
  guard?: Guard;
  /** The handler's other keys, in the client's own names and units. */
  options: Table;
}

/** How a client's settings lay out the entries that are listed under each event. */
export interface HookLayout {
  handlersOf(entry: unknown): unknown[];
  commandIn(handler: Table): unknown;
  entryFor(hook: Hook, command: string): Table;
}

/** Each entry is a group of handlers with one matcher, as in Claude Code. */
const GROUPS: HookLayout = {
  handlersOf: (group) => (isMapping(group) && Array.isArray(group.hooks) ? group.hooks : []),
  commandIn: ({ command }) => command,
  entryFor: ({ matcher, options }, command) => ({
    ...(matcher && { matcher }),
    hooks: [{ type: 'command', command, ...options }],
  }),
};

export const TIMEOUT = 30;
/** For the events with which a session is interrupted or ends. Codex allows no more there. */
export const LAST_MOMENT_TIMEOUT = 3;

export function hooksOn(events: string[], client: string, timeout = TIMEOUT): Hook[] {
  return events.map((event) => ({ event, args: [client], options: { timeout } }));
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

function ourInvocation(handler: unknown, { commandIn }: HookLayout): Invocation | undefined {
  const invocation = isMapping(handler) ? invocationIn(commandIn(handler)) : undefined;
  return invocation?.args[0] === 'hook' ? invocation : undefined;
}

export function installedHooks(settings: SettingsFile, layout = GROUPS): Installed[] {
  return Object.entries(settings.table(['hooks'])).flatMap(([event, entries]) =>
    (Array.isArray(entries) ? entries : []).flatMap((entry, entryIndex) =>
      layout.handlersOf(entry).flatMap((handler, index) => {
        if (!isMapping(handler)) return [];
        const position = `${entryIndex}:${index}`;
        return [{ event, matcher: entry.matcher, handler, position, invocation: ourInvocation(handler, layout) }];
      }),
    ),
  );
}

/** Our new entries take the places of our old ones, so that other tools' entries keep their positions. */
function merged(entries: unknown[], ours: Table[], layout: HookLayout): unknown[] {
  const unplaced = [...ours];
  const kept = entries.flatMap((entry) => {
    const handlers = layout.handlersOf(entry);
    const theirs = handlers.filter((handler) => !ourInvocation(handler, layout));
    if (theirs.length === handlers.length) return [entry];
    return theirs.length > 0 ? [{ ...(entry as Table), hooks: theirs }] : unplaced.splice(0, 1);
  });
  return [...kept, ...unplaced];
}

function withGuard(command: string, { guard = 'warns', options }: Hook): string {
  return guarded(command, options.asyncRewake ? 'wakes' : guard);
}

/** Makes `hooks` the only handlers of ours in the file. */
function setHooks({ settings, hooksFile, own }: SetupPlan, hooks: Hook[], layout: HookLayout): void {
  const file = settings(hooksFile);
  const present = installedHooks(file, layout).filter(({ invocation }) => invocation);
  const entryFor = (hook: Hook): Table =>
    layout.entryFor(hook, withGuard(commandOf(own, ['hook', ...hook.args]), hook));
  for (const event of new Set([...hooks, ...present].map(({ event }) => event))) {
    const ours = hooks.filter((hook) => hook.event === event).map(entryFor);
    file.set(['hooks', event], merged(file.list(['hooks', event]), ours, layout));
  }
}

function serves({ event, invocation, handler }: Installed, hook: Hook): boolean {
  const hasArgs = hook.args.every((word) => invocation?.args.includes(word));
  return event === hook.event && hasArgs && handler.asyncRewake === hook.options.asyncRewake;
}

function lacksGuard(installed: Installed, hooks: Hook[], { commandIn }: HookLayout): boolean {
  const command = String(commandIn(installed.handler));
  return hooks.some((hook) => serves(installed, hook) && command !== withGuard(unguarded(command), hook));
}

interface HooksOptions {
  layout?: HookLayout;
  /** Names the client's setting that keeps all hooks from running, where one is set. */
  switchedOff(context: SetupContext): string | undefined;
  /** What to tell the person once they are installed. */
  note?(context: SetupContext): string | undefined;
}

export function hooksPart(hooks: Hook[], { layout = GROUPS, switchedOff, note }: HooksOptions): SetupPart {
  return {
    name: 'hooks',
    edit(plan) {
      setHooks(plan, plan.isInstall ? hooks : [], layout);
      const text = plan.isInstall && note?.(plan);
      if (text) plan.notes.push(text);
    },
    check(inspection) {
      const { settings, hooksFile, mend, checkCommand } = inspection;
      const installed = installedHooks(settings(hooksFile), layout);
      const missing = hooks.filter((hook) => !installed.some((each) => serves(each, hook)));
      const names = missing.map(({ event, args: [name] }) =>
        name === inspection.client ? event : `${event} (${name})`,
      );
      const which = missing.length === hooks.length ? 'of ours' : `for ${names.join(', ')}`;
      const faults = missing.length > 0 ? [broken(`${hooksFile} has no hooks ${which}.`, mend)] : [];
      const found = installed.flatMap(({ invocation }) => (invocation && checkCommand('A hook', invocation)) ?? []);
      if (installed.some((each) => lacksGuard(each, hooks, layout)))
        found.push(warning(`The hooks in ${hooksFile} could block the agent if this install broke.`, mend));
      const worst = found.find(({ status }) => status === 'broken') ?? found[0];
      if (worst) faults.push(worst);
      const setting = switchedOff(inspection);
      if (setting) faults.push(broken(`${setting}, so no hook runs.`, 'Take that setting out.'));
      return faults.length > 0 ? faults : ok(`All ${hooks.length} are in ${hooksFile}.`);
    },
  };
}

/** For the clients that have `disableAllHooks`: where it is in force among these files, the strongest first. */
export function allHooksDisabled(files: SettingsFile[]): string | undefined {
  const deciding = fileThatSets(files, ['disableAllHooks']);
  return deciding?.get(['disableAllHooks']) === true ? `disableAllHooks is set in ${deciding.file.path}` : undefined;
}

export function switchedOffNote(setting: string | undefined): string | undefined {
  return setting && `${setting}. No hook runs until you take it out.`;
}
