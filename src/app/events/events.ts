// This host's log of events, and the user's hooks: those that hear of a change, and the gates that may refuse one.
import { type EventType, type Gate, isHookedOn } from '../../../schemas/event';
import { messageOf, Refused } from '../../domain/errors';
import { iso } from '../../domain/time';
import { appendEvent, logFiles, readEvents } from '../../store/records/event-log';
import { storeExists } from '../../store/store';
import { waitFor } from '../../system/files/poll';
import { signatureOf } from '../../system/files/signature';
import { askGate, runGate, startHook } from '../../system/programs/user-hooks';
import type { Context, Gates, Question } from '../context/context';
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
 * Asks the user's `before:` hooks, which may take 30 s, so the caller must own no lock. `check` validates the change and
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

// Operations are synchronous, and a `before:` hook may take 30 s. A face that must stay alive runs an operation twice:
// the first run stops at its gates and only notes their questions, and the second, once the hooks have answered, writes.

export class TwoRuns implements Gates {
  private readonly questions = new Map<string, Question>();
  private readonly values = new Map<string, unknown>();
  private refusals: Map<string, string | undefined> | undefined;

  /** Whether the first run has met a gate. Its result or its error is then thrown away. */
  get isWaiting(): boolean {
    return this.questions.size > 0 && !this.refusals;
  }

  refusalOf(question: Question): string | undefined {
    if (this.refusals?.has(question.key)) return this.refusals.get(question.key);
    if (!this.refusals) this.questions.set(question.key, question);
    throw new Refused('It changed while a hook was deciding, so nothing was done.', 'Look at it again.');
  }

  pinned<T>(name: string, make: () => T): T {
    if (!this.values.has(name)) this.values.set(name, make());
    return this.values.get(name) as T;
  }

  /** One question at a time, and each question's hooks in order until one refuses. */
  async ask(env: Context['env'], signal?: AbortSignal): Promise<void> {
    const refusals = new Map<string, string | undefined>();
    for (const { key, commands, event } of this.questions.values()) {
      let reason: string | undefined;
      for (const command of commands) reason ??= await askGate(command, event, env, signal);
      refusals.set(key, reason);
    }
    this.refusals = refusals;
  }
}

/** Runs a write. It gives a promise only where a hook is asked, or where `work` gives one. */
export function withoutBlocking<T>(
  open: () => Context,
  work: (context: Context) => T,
  signal?: AbortSignal,
): T | Promise<T> {
  const gates = new TwoRuns();
  const context = { ...open(), gates };
  try {
    const result = work(context);
    if (!gates.isWaiting) return result;
    Promise.resolve(result).catch(() => {});
  } catch (error) {
    if (!gates.isWaiting) throw error;
  }
  return gates.ask(context.env, signal).then(() => work({ ...open(), gates }));
}

export function pastEvents({ store }: Context): { events: object[]; storeMissing?: true } {
  if (!storeExists(store)) return { events: [], storeMissing: true };
  return { events: readEvents(store).map((line) => JSON.parse(line)) };
}

/** Tells every event in the log, then each new one. It runs until `tell` throws. */
export function followEvents({ store }: Context, tell: (events: object[]) => void): Promise<never> {
  const [, current] = logFiles(store);
  let told = new Map<string, number>();
  let signature: number | undefined;
  const tellNew = (): void => {
    const before = signature;
    signature = signatureOf(store, current);
    if (before === signature) return;
    // New lines are found by counting equal lines, not by an offset: the log can rotate, and two events can be identical.
    const counts = new Map<string, number>();
    const news = readEvents(store).filter((line) => {
      counts.set(line, (counts.get(line) ?? 0) + 1);
      return (counts.get(line) as number) > (told.get(line) ?? 0);
    });
    told = counts;
    tell(news.map((line) => JSON.parse(line)));
  };
  return waitFor<never>(store, [current], () => void tellNew(), {}) as Promise<never>;
}
