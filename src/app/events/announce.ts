import { type EventType, type Gate, isHookedOn } from '../../../schemas/event';
import { messageOf, Refused } from '../../domain/errors';
import { iso } from '../../domain/time';
import { appendEvent } from '../../store/records/event-log';
import { runGate, startHook } from '../../system/user-hooks';
import type { Context } from '../context/context';
import { promptNotices } from '../context/jobs';

function eventOf(context: Context, type: EventType | Gate, details: object): object {
  return { type, at: iso(context.now()), host: context.store.host, ...details };
}

function commandsFor(context: Context, type: EventType | Gate): string[] {
  return context.config.hooks.filter(({ on }) => isHookedOn(on, type)).map(({ run }) => run);
}

/** Logs a change that is already made, and starts the user's hooks. Neither can fail the command. */
export function announce(context: Context, type: EventType, details: object): void {
  const event = eventOf(context, type, details);
  const steps = [
    () => appendEvent(context.store, event),
    () => (type.startsWith('need.') || type === 'agent.waiting') && promptNotices(context),
    ...commandsFor(context, type).map((command) => () => startHook(command, JSON.stringify(event), context.env)),
  ];
  for (const step of steps) {
    try {
      step();
    } catch (error) {
      context.warn(`The change is made, but its ${type} event was not passed on: ${messageOf(error)}`);
    }
  }
}

/**
 * Asks the user's `before:` hooks, which may take 30 s, so no lock may be held. `check` validates the change and
 * describes it, or gives nothing for a no-op; it runs only where there is a hook to ask.
 */
export function passGate(context: Context, gate: Gate, check: () => object | undefined): void {
  const commands = commandsFor(context, gate);
  const details = commands.length > 0 ? check() : undefined;
  if (!details) return;
  const event = JSON.stringify(eventOf(context, gate, details));
  const reason = context.gates
    ? context.gates.refusalOf({ key: JSON.stringify([gate, commands, details]), commands, event })
    : commands.reduce<string | undefined>((said, command) => said ?? runGate(command, event, context.env), undefined);
  if (reason !== undefined)
    throw new Refused(`The ${gate} hook refused the change: ${reason}`, "The hook is set in this machine's config.");
}

/** Makes a value once for both runs of a gated write, such as a random id or the form of the ask that a hook approved. */
export function pinned<T>({ gates }: Context, name: string, make: () => T): T {
  return gates ? gates.pinned(name, make) : make();
}
