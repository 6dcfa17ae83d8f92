import type { JSX, RenderableProps } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Action, callOf, type Draft, type Prompt } from '../../../../domain/inbox/action';
import type { Status } from '../../../../domain/sessions/roll-up';
import { type Failure, useWriter } from '../server';
import { ConfirmButton, ErrorNotice, plain } from './controls';
import { sayDone } from './done-bar';
import { keepNotes } from './memory';
import { nextPath } from './route';

// Runs an item's actions, and draws those that need no place of their own.

export interface Runner {
  isBusy: boolean;
  /** The failure of the last action, if that had one of these roles. A plain button has none. */
  failureOf(...roles: Action['role'][]): Failure | undefined;
  /** Gives the operation's result, or nothing where it failed. `text` answers the action's prompt. */
  act<Result>(action: Action, more?: { text?: string; onUndone?(): void }): Promise<Result | undefined>;
}

/** What every action from this browser is made with. */
export const HERE: Draft = { tz: Intl.DateTimeFormat().resolvedOptions().timeZone };

/** `onEnd` is given each result, or nothing after a failure. */
export function useRunner<Result>(status: Status, onEnd?: (result: Result | undefined) => void): Runner {
  const { write, isBusy, failure } = useWriter();
  const [role, setRole] = useState<Action['role']>();
  const act: Runner['act'] = async (action, { text, onUndone } = {}) => {
    const [href, next] = [location.hash, nextPath(status, action.about)];
    const { operation, input } = callOf(action, text);
    setRole(action.role);
    const result = await write<never>(operation, input);
    onEnd?.(result);
    if (result === undefined) return undefined;
    const { text: said, more = [], goesOn, notes, undo } = action.outcome(result, Date.now());
    keepNotes(notes);
    // Where the page stays, the item itself shows the rest.
    sayDone({ text: [said, ...(goesOn ? more : [])].join(' '), undo, href, onUndone });
    if (goesOn && location.hash === href) location.hash = next;
    return result;
  };
  return { isBusy, act, failureOf: (...roles) => (roles.includes(role) ? failure : undefined) };
}

interface PromptProps {
  prompt: Prompt;
  answer(text: string): unknown;
}

function PromptForm({ prompt, answer, byKey }: PromptProps & { byKey: boolean }): JSX.Element {
  const { label, presets = {}, placeholder, initial } = prompt;
  const field = useRef<HTMLInputElement>(null);
  // Opened by its key, it takes what is typed next, which could otherwise rule.
  useLayoutEffect(() => void (byKey && field.current?.focus()), []);
  const submit = (event: Event): void => {
    event.preventDefault();
    if (field.current?.value.trim()) answer(field.current.value);
  };
  return (
    <form class="actions" onSubmit={submit}>
      {Object.entries(presets).map(([text, words]) => (
        <button key={text} type="button" onClick={() => answer(text)}>
          {words}
        </button>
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
      <ConfirmButton
        label={plain(label)}
        warning={confirmation && !asking ? plain(confirmation.brief) : undefined}
        shortcut={keys.join(' ')}
        isExpanded={prompt && asking !== undefined}
        act={prompt ? toggle : () => runner.act(action)}
      />
      {prompt && asking && (
        <PromptForm prompt={prompt} byKey={asking.byKey} answer={(text) => runner.act(action, { text })} />
      )}
    </>
  );
}

type ButtonsProps = RenderableProps<{ actions: Action[]; runner: Runner; isLocked: boolean }>;

/** A button for each action that has no role and can be done now. */
export function ActionButtons({ actions, runner, isLocked, children }: ButtonsProps): JSX.Element {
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
