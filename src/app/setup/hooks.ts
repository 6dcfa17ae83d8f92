import { isMapping } from '../../domain/shape/values';
import type { Table } from '../../system/agent-settings/toml-statements';
import type { Hook } from './clients';
import { commandOf, type Invocation, invocationIn } from './invocation';
import type { SettingsFile } from './settings-file';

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

function groupOf({ handler, matcher, options }: Hook, own: Invocation): Table {
  const command = commandOf(own, ['hook', handler]);
  return { ...(matcher && { matcher }), hooks: [{ type: 'command', command, ...options }] };
}

/** Ours keep their places, so that those of other tools do too. */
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
export function setHooks(settings: SettingsFile, hooks: Hook[], own: Invocation): void {
  const present = installedHooks(settings).filter(({ invocation }) => invocation);
  for (const event of new Set([...hooks, ...present].map(({ event }) => event))) {
    const ours = hooks.filter((hook) => hook.event === event).map((hook) => groupOf(hook, own));
    settings.set(['hooks', event], merged(settings.list(['hooks', event]), ours));
  }
}
