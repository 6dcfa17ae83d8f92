import { withSuggestions } from '../../app/allow/rules';
import type { Context, ContextOptions } from '../../app/context/context';
import { conversationOf, showDialog } from '../../app/dialogs/show';
import { TwoRuns } from '../../app/events/events';
import { searchNeeds } from '../../app/needs/list';
import { showNeed } from '../../app/needs/show';
import { lastShownDigest, markSeen, noteFirstShown } from '../../app/needs/shown';
import { openContext } from '../../app/startup/open-context';
import { recordLeaving, recordLook } from '../../app/status/looks';
import { type StatusResult, type StatusWatch, watchStatus } from '../../app/status/watch';
import { asNeedsError, orNothing } from '../../domain/errors';
import { MARKED } from '../../domain/inbox/actions/marked';
import { LEFT_AFTER_MS, LOOK_EVERY_MS } from '../../domain/inbox/since';
import { nameOf } from '../../domain/inbox/subject';
import { type Colours, coloursFor } from '../terminal/layout';
import { draw } from './draw';
import { aged, GLANCE_MS, NEXT_REPEAT_MS, notBefore, withGuard, withShown } from './guard';
import { toggledHistory, withHistoryOutdated, withHistoryRead } from './history';
import type { Key } from './keyboard';
import { followed, performEffect, troubleLines } from './perform';
import { press, release, type ScrollRange } from './press';
import type { Screen } from './screen';
import { isReadWhole, opened, viewed, withLoaded, withStatusResult } from './selection';
import { type Effect, hint, type Loaded, type State, type Step, say, selectedSubject } from './state';

// The inbox takes keys while a `before:` hook decides on a write, so its state may have changed by the time of the outcome.

const SCREEN = `terminal ${process.pid}`;
const DECIDING = 'A hook is still deciding. Your change is not made yet.';

/** A write, with the state in which it was asked for. */
type Pressed = State & { effect: Effect };

/** Whether the write may change other rows than the selected one. */
function touchesOtherRows({ effect }: Pressed): boolean {
  return effect.type === 'undo' || (effect.type === 'act' && effect.action.about === MARKED);
}

/** A jump may end the inbox, or take its terminal, before the waiting change is made. */
function whyNotNow(next: Pressed, deciding: Pressed[]): string | undefined {
  const waitsForAll = touchesOtherRows(next) || next.effect.type === 'jump';
  const clashes = (each: Pressed): boolean =>
    waitsForAll || touchesOtherRows(each) || each.selected.ref === next.selected.ref;
  return deciding.some(clashes) ? 'Nothing was done: a hook is still deciding on your last change.' : undefined;
}

/** Where the person has moved on, the outcome leaves their place and their typing alone. */
function withLateOutcome(state: Pressed, now: State, done: State, time: number): State {
  const parts = ['entry', 'question', 'picking', 'marked'] as const;
  if (now.selected.ref === state.selected.ref && parts.every((part) => now[part] === state[part])) return done;
  const { message, undoable, passed, drafts } = done;
  const marked = now.marked === state.marked ? done.marked : now.marked;
  const current = withStatusResult(notBefore(now, time + GLANCE_MS), done.statusResult, time);
  return { ...current, message, undoable, passed, drafts, marked };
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
  /** By the wall clock, which goes on while a laptop sleeps. */
  private lookedAt = 0;
  /** The search that the store was last asked for. */
  private searched: string | undefined;
  private pending: StatusResult | undefined;
  private readonly warnings = new Set<string>();
  private warningsTold = 0;
  private readonly shownDefaults = new Set<string>();
  /** The writes that wait for a `before:` hook. */
  private readonly deciding = new Set<Pressed>();
  private readonly closing = new AbortController();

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
    this.look();
    // Later reads must not draw their progress over the inbox.
    this.contextOptions = { ...contextOptions, onProgress: undefined };
  }

  get isOver(): boolean {
    return this.state.isOver ?? false;
  }

  close(): void {
    // The person left with their last key, which may be long ago where the terminal was closed on them.
    if (this.isOver) this.look();
    orNothing(() => recordLeaving(this.open(), SCREEN));
    this.watch.stop();
    this.closing.abort();
  }

  press(key: Key): void {
    const { waiting } = this.state.guard;
    if (waiting && waiting.name !== key.name) this.take(release(this.state, this.range));
    const step = press(this.state, key, this.range);
    const wouldLose = step.isOver && this.deciding.size > 0 && key.name !== 'ctrl-c';
    this.take(wouldLose ? hint(this.state, `${DECIDING} Ctrl-C leaves without it.`) : step);
    if (Date.now() < this.lookedAt + LOOK_EVERY_MS) return;
    this.look();
    this.show();
  }

  /** An agent's inbox, or one that cannot write, records nothing. */
  private look(): void {
    const wasAway = Date.now() > this.lookedAt + LEFT_AFTER_MS;
    this.lookedAt = Date.now();
    const since = orNothing(() => recordLook(this.open(), SCREEN).message);
    if (wasAway) this.state = { ...this.state, since };
  }

  /** Lets a waiting key act, if no repeat has followed it. Call it only when all input has been read. */
  releaseKey(): void {
    const { waiting } = this.state.guard;
    if (waiting && performance.now() >= waiting.at + NEXT_REPEAT_MS) this.take(release(this.state, this.range));
  }

  /** Brings the screen up to date. What a key acts on is always what this last painted. */
  show(): void {
    if (this.pending) [this.readAgainAt, this.searched] = [0, undefined];
    this.state = aged(this.state, performance.now(), this.pending !== undefined);
    this.state = this.withFound(this.withHistory(this.withPending(this.state)));
    this.readSelected();
    this.follow();
    this.tellWarnings();
    const state = this.deciding.size > 0 && !this.state.message ? hint(this.state, DECIDING) : this.state;
    const { columns, rows } = process.stdout;
    const frame = draw(
      state,
      { colours: this.colours, width: columns || 80, now: Date.now(), reader: 'person' },
      rows || 24,
    );
    this.range = frame.range;
    this.screen.paint(frame);
    if (frame.range.shown) this.state = withShown(this.state, frame.range.shown, performance.now());
    this.markShownDefaults();
  }

  private withHistory(state: State): State {
    try {
      return withHistoryRead(state, () => this.open(), performance.now());
    } catch (error) {
      return say(toggledHistory(state), 'trouble', ...troubleLines(error));
    }
  }

  /** The rows lack an ask's evidence and thread, so the store is searched too, once the typing pauses. */
  private withFound(state: State): State {
    const { search, found } = state.view;
    const isTyping = performance.now() < state.guard.last.at + GLANCE_MS && state.entry?.type === 'search';
    if (search.trim() === '' || state.history || isTyping || (found && this.searched === search)) return state;
    this.searched = search;
    try {
      const ids = new Set(searchNeeds(this.open(), search));
      if (!found) return viewed(state, { found: ids });
      // After a change of the store, the selection stays where it is.
      return withStatusResult({ ...state, view: { ...state.view, found: ids } }, state.statusResult, performance.now());
    } catch (error) {
      return say(
        viewed(state, { found: new Set() }),
        'trouble',
        'The evidence was not searched.',
        ...troubleLines(error),
      );
    }
  }

  /** Each is tried once. Where that fails, or an agent runs the inbox, the count stays. */
  private markShownDefaults(): void {
    const { status } = this.state.statusResult;
    const isNew = (id: string): boolean => Boolean(status?.defaulted.some((row) => row.id === id));
    const ids = (this.range.pastIds ?? []).filter((id) => !this.shownDefaults.has(id) && isNew(id));
    for (const id of ids) this.shownDefaults.add(id);
    if (ids.length > 0 && orNothing(() => markSeen(this.open(), ids))) this.watch.refresh();
  }

  private take({ effect, ...state }: Step): void {
    this.state = state;
    if (effect) this.start({ ...state, effect });
    this.show();
  }

  private open(warn = (text: string): unknown => this.warnings.add(text)): Context {
    return openContext({ ...this.contextOptions, warn });
  }

  private withPending(state: State): State {
    const { pending } = this;
    this.pending = undefined;
    const source = pending && { ...pending, past: state.statusResult.past, lost: state.statusResult.lost };
    return source ? withStatusResult(state, source, performance.now()) : state;
  }

  /** Shows each warning once, as every read raises it again. */
  private tellWarnings(): void {
    const fresh = [...this.warnings].slice(this.warningsTold);
    this.warningsTold = this.warnings.size;
    if (fresh.length > 0) this.state = say(this.state, 'warning', ...(this.state.message?.lines ?? []), ...fresh);
  }

  private follow(): void {
    if (performance.now() < this.followAgainAt) return;
    this.followAgainAt = performance.now() + READ_AGAIN_MS;
    // A store that cannot be read is told of by the status.
    this.state = orNothing(() => followed(this.state, this.open())) ?? this.state;
  }

  private readSelected(): void {
    const start = performance.now();
    const { need, dialog, session } = this.state.selected;
    if (!(isReadWhole(this.state.selected) || session) || (this.state.loaded && start < this.readAgainAt)) return;
    const loaded: Loaded = { warnings: [] };
    try {
      const context = this.open((text) => loaded.warnings.push(text));
      const ask = need && showNeed(context, need);
      if (ask && !this.state.loaded) loaded.shownDigest = lastShownDigest(context, ask);
      if (ask) noteFirstShown(context, [ask]);
      loaded.ask = ask;
      loaded.conversation = session && !dialog ? conversationOf(context, session) : undefined;
      loaded.content = dialog && withSuggestions(context, showDialog(context, dialog.id));
    } catch (error) {
      loaded.error = asNeedsError(error);
    }
    const now = performance.now();
    this.readAgainAt = now + Math.max(READ_AGAIN_MS, (now - start) * READING_SHARE);
    this.state = withLoaded(this.state, loaded, now);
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
    // What the write is about is as at the key press, and the rest is as it is now.
    const { selected, marked, entry, picking } = pressed;
    const done = this.performed({ ...this.state, selected, marked, entry, picking }, pressed.effect, gates);
    this.state = withLateOutcome(pressed, this.state, done, performance.now());
    this.show();
  }

  /** Gives the state as it was where a hook has yet to be asked. */
  private performed(before: State, effect: Effect, gates: TwoRuns): State {
    const refreshed = (state: State): State => {
      if (gates.isWaiting) return state;
      this.watch.refresh();
      // What the person has just done is no surprise to them.
      const { readyAt, shiftedAt } = state.guard;
      return withGuard(this.withPending(state), { readyAt, shiftedAt });
    };
    const subject = effect.type === 'act' ? effect.action.subject : nameOf(selectedSubject(before));
    let after: State;
    try {
      after = performEffect(before, effect, { context: { ...this.open(), gates }, screen: this.screen, refreshed });
    } catch (error) {
      after = say(notBefore(before, performance.now() + GLANCE_MS), 'trouble', ...troubleLines(error, subject));
    }
    this.readAgainAt = 0;
    this.followAgainAt = 0;
    return gates.isWaiting ? before : withHistoryOutdated(after);
  }
}
