import type { Context, ContextOptions } from '../../app/context/context';
import { showDialog } from '../../app/dialogs/show';
import { TwoRuns } from '../../app/events/events';
import { showNeed } from '../../app/needs/show';
import { markSeen, noteFirstShown } from '../../app/needs/shown';
import { openContext } from '../../app/startup/open-context';
import { type StatusResult, type StatusWatch, watchStatus } from '../../app/status/watch';
import { asNeedsError, orNothing } from '../../domain/errors';
import { MARKED } from '../../domain/inbox/actions/needs';
import { type Colours, coloursFor } from '../terminal/layout';
import { errorLines } from '../words/errors';
import { draw } from './draw';
import { GLANCE_MS, NEXT_REPEAT_MS, notBefore } from './guard';
import { toggledHistory, withHistoryOutdated, withHistoryRead } from './history';
import type { Key } from './keyboard';
import { followed, performEffect } from './perform';
import { press, release, type ScrollRange } from './press';
import { isReadWhole, type Row } from './rows';
import type { Screen } from './screen';
import { opened, withLoaded, withShown, withStatusResult } from './selection';
import { type Effect, hint, type Loaded, type State, type Step, say } from './state';

// The inbox takes keys while a `before:` hook decides on a write, so its state may have changed by the time of the outcome.

export const DECIDING = 'A hook is still deciding. Your change is not made yet.';

/** A write, and the state in which it was asked for. */
export interface Pressed {
  effect: Effect;
  state: State;
}

/** Whether the write may change other rows than the selected one. */
function touchesOtherRows({ effect }: Pressed): boolean {
  return effect.type === 'undo' || (effect.type === 'act' && effect.action.about === MARKED);
}

/** A jump may end the inbox, or take its terminal, before the waiting change is made. */
export function whyNotNow(next: Pressed, deciding: Pressed[]): string | undefined {
  const clashes = (each: Pressed): boolean =>
    touchesOtherRows(each) ||
    touchesOtherRows(next) ||
    next.effect.type === 'jump' ||
    each.state.selected.ref === next.state.selected.ref;
  return deciding.some(clashes) ? 'Nothing was done: a hook is still deciding on your last change.' : undefined;
}

/** The state to make the write in: what it is about as at the key press, and the rest as it is now. */
export function asLeft({ state }: Pressed, now: State): State {
  return { ...now, selected: state.selected, marked: state.marked, entry: state.entry, picking: state.picking };
}

/** Where the person has moved on, the outcome leaves their place and their typing alone. */
export function withLateOutcome({ state }: Pressed, now: State, done: State, time: number): State {
  const parts = ['entry', 'question', 'picking', 'marked'] as const;
  if (now.selected.ref === state.selected.ref && parts.every((part) => now[part] === state[part])) return done;
  const { message, undoable, answered, notes } = done;
  const marked = now.marked === state.marked ? done.marked : now.marked;
  const guard = notBefore(now.guard, time + GLANCE_MS);
  const current = withStatusResult({ ...now, guard }, done.statusResult, time);
  return { ...current, message, undoable, answered, notes, marked };
}

/** A diff goes stale without any change to the store, so the selected need is read again this often. */
const READ_AGAIN_MS = 1000;
/** Large files are re-read less often, so that reading takes at most 1/20 of the time. */
const READING_SHARE = 20;

/** Connects the inbox's pure state to the store and the screen. */
export class Inbox {
  private state: State;
  private readonly watch: StatusWatch;
  private readonly colours: Colours;
  private range: ScrollRange = { page: 1, most: 0 };
  private readAgainAt = 0;
  private followAgainAt = 0;
  private pending: StatusResult | undefined;
  private warnings: string[] = [];
  private readonly shownDefaults = new Set<string>();
  /** The writes that wait for a `before:` hook. */
  private readonly deciding = new Set<Pressed>();
  private readonly closing = new AbortController();
  private readonly warned = new Set<string>();

  constructor(
    private readonly contextOptions: ContextOptions,
    private readonly screen: Screen,
  ) {
    this.colours = coloursFor(true, contextOptions.env);
    this.watch = watchStatus(
      () => this.open(),
      (statusResult) => {
        this.pending = statusResult;
        queueMicrotask(() => this.show());
      },
    );
    this.state = opened(this.pending as StatusResult, performance.now());
    // Later reads must not draw their progress over the inbox.
    this.contextOptions = { ...contextOptions, onProgress: undefined };
  }

  get isOver(): boolean {
    return this.state.isOver ?? false;
  }

  close(): void {
    this.watch.stop();
    this.closing.abort();
  }

  press(key: Key): void {
    const { waiting } = this.state.guard;
    if (waiting && waiting.name !== key.name) this.take(release(this.state, this.range));
    const step = press(this.state, key, this.range);
    const wouldLose = step.state.isOver && this.deciding.size > 0 && key.name !== 'ctrl-c';
    this.take(wouldLose ? hint(this.state, `${DECIDING} Ctrl-C leaves without it.`) : step);
  }

  /** Lets a waiting key act, if no repeat has followed it. Call it only when all input has been read. */
  releaseKey(): void {
    const { waiting } = this.state.guard;
    if (waiting && performance.now() >= waiting.at + NEXT_REPEAT_MS) this.take(release(this.state, this.range));
  }

  /** Brings the screen up to date. What a key acts on is always what this last painted. */
  show(): void {
    if (this.pending) this.readAgainAt = 0;
    this.state = this.withWarnings(
      this.withFollowed(this.withSelectedRead(this.withHistory(this.withPending(this.state)))),
    );
    this.paint(this.deciding.size > 0 && !this.state.message ? say(this.state, 'note', DECIDING) : this.state);
    this.state = withShown(this.state, this.range.shown, performance.now());
    this.markShownDefaults();
  }

  private withHistory(state: State): State {
    try {
      return withHistoryRead(state, () => this.open(), performance.now());
    } catch (error) {
      return say(toggledHistory(state), 'trouble', ...errorLines(asNeedsError(error)));
    }
  }

  /** Each is tried once. Where that fails, or an agent runs the inbox, the count stays. */
  private markShownDefaults(): void {
    const isNew = (id: string): boolean =>
      this.state.statusResult.status?.defaulted.some((row) => row.id === id) === true;
    const ids = (this.range.pastIds ?? []).filter((id) => !this.shownDefaults.has(id) && isNew(id));
    for (const id of ids) this.shownDefaults.add(id);
    if (ids.length > 0 && orNothing(() => markSeen(this.open(), ids))) this.watch.refresh();
  }

  private take({ state, effect }: Step): void {
    this.state = state;
    if (effect) this.start({ effect, state });
    this.show();
  }

  private paint(state: State): void {
    const { width, height } = this.screen.size();
    const frame = draw(state, { colours: this.colours, width, now: Date.now() }, height);
    this.range = frame.range;
    this.screen.paint(frame);
  }

  private open(warn = (text: string): unknown => this.warnings.push(text)): Context {
    return openContext({ ...this.contextOptions, warn });
  }

  private withPending(state: State): State {
    const { pending } = this;
    this.pending = undefined;
    const source = pending && { ...pending, past: state.statusResult.past };
    return source ? withStatusResult(state, source, performance.now()) : state;
  }

  /** Shows each warning once, as every read raises it again. */
  private withWarnings(state: State): State {
    const fresh = [...new Set(this.warnings)].filter((text) => !this.warned.has(text));
    this.warnings = [];
    for (const text of fresh) this.warned.add(text);
    return fresh.length > 0 ? say(state, 'note', ...(state.message?.lines ?? []), ...fresh) : state;
  }

  private withFollowed(state: State): State {
    if (performance.now() < this.followAgainAt) return state;
    this.followAgainAt = performance.now() + READ_AGAIN_MS;
    // A store that cannot be read is told of by the status.
    return orNothing(() => followed(state, this.open())) ?? state;
  }

  private read({ need, dialog }: Row): Loaded {
    const warnings: string[] = [];
    try {
      const context = this.open((text) => warnings.push(text));
      const ask = need && showNeed(context, need);
      if (ask) noteFirstShown(context, [ask]);
      return { ask, content: dialog && showDialog(context, dialog.id), warnings };
    } catch (error) {
      return { error: asNeedsError(error), warnings };
    }
  }

  private withSelectedRead(state: State): State {
    const start = performance.now();
    if (!isReadWhole(state.selected) || (state.loaded && start < this.readAgainAt)) return state;
    const loaded = this.read(state.selected);
    const now = performance.now();
    this.readAgainAt = now + Math.max(READ_AGAIN_MS, (now - start) * READING_SHARE);
    return withLoaded(state, loaded, now);
  }

  private start(pressed: Pressed): void {
    const why = whyNotNow(pressed, [...this.deciding]);
    const gates = new TwoRuns();
    this.state = why ? say(this.state, 'note', why) : this.performed(this.state, pressed.effect, gates);
    if (!gates.isWaiting) return;
    this.deciding.add(pressed);
    gates.ask(this.contextOptions.env, this.closing.signal).then(() => this.finish(pressed, gates));
  }

  private finish(pressed: Pressed, gates: TwoRuns): void {
    this.deciding.delete(pressed);
    if (this.closing.signal.aborted) return;
    const done = this.performed(asLeft(pressed, this.state), pressed.effect, gates);
    this.state = withLateOutcome(pressed, this.state, done, performance.now());
    this.show();
  }

  /** Gives the state as it was where a hook has yet to be asked. */
  private performed(before: State, effect: Effect, gates: TwoRuns): State {
    const refreshed = (state: State): State => {
      if (gates.isWaiting) return state;
      this.watch.refresh();
      const next = this.withPending(state);
      // What the person has just done is no surprise to them.
      const { readyAt, shiftedAt } = state.guard;
      return { ...next, guard: notBefore({ ...next.guard, readyAt, shiftedAt }, performance.now() + GLANCE_MS) };
    };
    let after: State;
    try {
      const context = { ...this.open(), gates };
      after = performEffect(before, effect, { context, refreshed, attached: (work) => this.screen.lend(work) });
    } catch (error) {
      const guard = notBefore(before.guard, performance.now() + GLANCE_MS);
      after = say({ ...before, guard }, 'trouble', ...errorLines(asNeedsError(error)));
    }
    this.readAgainAt = 0;
    return gates.isWaiting ? before : withHistoryOutdated(after);
  }
}
