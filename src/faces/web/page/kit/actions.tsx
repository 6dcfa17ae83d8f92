import type { JSX, RenderableProps } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import {
  type Action,
  type Attempt,
  type Call,
  callOf,
  type Draft,
  type Outcome,
  type Prompt,
  type Undo,
} from '../../../../domain/inbox/action';
import { callOperation, type Failure, useWriter } from '../server';
import { Button, ErrorNotice, plain } from './controls';
import { type Done, lastDone, noteOf, sayDone } from './memory';
import { nextPath } from './route';

// Runs an item's actions, draws those that need no place of their own, and says what the last one did.

export interface Runner {
  isBusy: boolean;
  /** The failure of the last action, if that had one of these roles. A plain button has none. */
  failureOf(...roles: Action['role'][]): Failure | undefined;
  /** Gives the operation's result, or nothing where it failed. `text` answers the action's prompt. */
  act<Result>(action: Action, more?: { text?: string; onUndone?(): void }): Promise<Result | undefined>;
}

/** What every action from this browser is made with. */
export const HERE: Draft = { tz: Intl.DateTimeFormat().resolvedOptions().timeZone };

function keepNotes({ notes = {} }: Outcome): void {
  for (const [ref, note] of Object.entries(notes)) noteOf(ref).set(note);
}

/** `onEnd` is given each result, or nothing after a failure. */
export function useRunner<Result>(onEnd?: (result: Result | undefined) => void): Runner {
  const { write, isBusy, failure } = useWriter();
  const [role, setRole] = useState<Action['role']>();
  const act: Runner['act'] = async (action, { text, onUndone } = {}) => {
    const [href, next] = [location.hash, nextPath(action.about)];
    const { operation, input } = callOf(action, text);
    setRole(action.role);
    const result = await write<never>(operation, input);
    onEnd?.(result);
    if (result === undefined) return undefined;
    const outcome = action.outcome(result, Date.now());
    const { text: said, more = [], goesOn, undo } = outcome;
    keepNotes(outcome);
    // Where the page stays, the item itself shows the rest.
    sayDone({ text: [said, ...(goesOn ? more : [])].join(' '), undo, href, onUndone });
    if (goesOn && location.hash === href) location.hash = next;
    return result;
  };
  return { isBusy, act, failureOf: (...roles) => (roles.includes(role) ? failure : undefined) };
}

type PromptProps = { prompt: Prompt; byKey: boolean; answer(text: string): unknown };

function PromptForm({ prompt, byKey, answer }: PromptProps): JSX.Element {
  const { label, presets = {}, placeholder, initial } = prompt;
  const field = useRef<HTMLInputElement>(null);
  // Opened by its key, it takes what is typed next, which could otherwise rule.
  useLayoutEffect(() => void (byKey && field.current?.focus()), []);
  const submit = (): unknown => field.current?.value.trim() && answer(field.current.value);
  return (
    <form class="actions" onSubmit={submit}>
      {Object.entries(presets).map(([text, words]) => (
        <Button key={text} label={words} act={() => answer(text)} />
      ))}
      <input ref={field} aria-label={label} placeholder={placeholder} defaultValue={initial} enterKeyHint="go" />
    </form>
  );
}

/** For an action with a prompt, the last tap opens that. */
function ActionButton({ action, runner }: { action: Action; runner: Runner }): JSX.Element {
  const { label, keys, confirmation, prompt } = action;
  const [asking, setAsking] = useState<{ byKey: boolean }>();
  const toggle = (event: MouseEvent): void => setAsking(asking ? undefined : { byKey: event.detail === 0 });
  return (
    <>
      <Button
        label={label}
        warning={asking ? undefined : confirmation?.brief}
        shortcut={keys.join(' ') || undefined}
        isExpanded={prompt && asking !== undefined}
        act={prompt ? toggle : () => runner.act(action)}
      />
      {prompt && asking && (
        <PromptForm prompt={prompt} byKey={asking.byKey} answer={(text) => runner.act(action, { text })} />
      )}
    </>
  );
}

export type ActionProps = { actions: Action[]; runner: Runner; isLocked: boolean };

/** A button for each action that has no role and can be done now. */
export function ActionButtons({ actions, runner, isLocked, children }: RenderableProps<ActionProps>): JSX.Element {
  const offered = actions.filter(({ role, whyNot }) => !role && !whyNot);
  return (
    <>
      <fieldset class="actions" disabled={isLocked || runner.isBusy}>
        {offered.map((action) => (
          <ActionButton key={action.name} action={action} runner={runner} />
        ))}
        {children}
      </fieldset>
      <ErrorNotice failure={runner.failureOf(undefined)} />
    </>
  );
}

/** Throws the first failure where every call has failed. */
async function attemptAll(calls: Call[]): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  const failures: Failure[] = [];
  for (const call of calls) {
    // With the server away, each further request would only wait out its limit.
    if (failures.at(-1)?.status === 0) break;
    const fail = (failure: Failure): Attempt => {
      failures.push(failure);
      return { error: failure.message };
    };
    attempts.push(await callOperation(call).then((result) => ({ result }), fail));
  }
  if (failures.length === attempts.length) throw failures[0];
  return attempts;
}

function Bar({ text, undo, href, onUndone }: Done): JSX.Element {
  const { run, isBusy, failure } = useWriter();
  const takeBack = async ({ calls, outcome }: Undo): Promise<void> => {
    const attempts = await run(() => attemptAll(calls));
    if (!attempts) return;
    const undone = outcome(attempts);
    keepNotes(undone);
    onUndone?.();
    sayDone({ text: [undone.text, ...(undone.more ?? [])].join('\n') });
    if (href) location.hash = href;
  };
  return (
    <div class="done-bar">
      <span>{plain(text)}</span>
      {undo && <Button label="Undo" shortcut="u" disabled={isBusy} act={() => takeBack(undo)} />}
      <button type="button" aria-label="Close this message" onClick={() => sayDone(undefined)}>
        ×
      </button>
      <ErrorNotice failure={failure} />
    </div>
  );
}

export function DoneBar(): JSX.Element {
  const done = lastDone.get();
  return <div role="status">{done && <Bar key={JSON.stringify([done.text, done.undo?.calls])} {...done} />}</div>;
}
