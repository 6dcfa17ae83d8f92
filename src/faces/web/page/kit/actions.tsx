import type { JSX, RenderableProps } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import {
  type Action,
  callOf,
  type Draft,
  HERE_IS_THE_NEXT,
  type Outcome,
  type Prompt,
} from '../../../../domain/inbox/action';
import { compact } from '../../../../domain/words/needs';
import { callOperation, type Failure, useWriter } from '../server';
import { Button, ErrorNotice } from './controls';
import { lastDone, noteOf, partDraftOf, sayDone } from './memory';
import { INBOX_PATH, nextPath, passOpenItem } from './route';
import { useSeen } from './seen';
import { Verbatim } from './text';

// Runs an item's actions, and draws those that need no place of their own.

interface ActOptions {
  /** Answers the action's prompt. */
  text?: string;
  /** Where to go afterwards, and after an undo, in place of the next item. A function is asked once it has run. */
  leadsTo?: string | (() => string | false);
  onUndone?(): void;
}

export interface Runner {
  isBusy: boolean;
  /** The failure of the last action, if that had one of these roles. A plain button has none. */
  failureOf(...roles: Action['role'][]): Failure | undefined;
  /** Gives the operation's result, or nothing where it failed. */
  act<Result>(action: Action, options?: ActOptions): Promise<Result | undefined>;
}

/** What every action from this browser is made with. */
export const HERE: Draft = { tz: Intl.DateTimeFormat().resolvedOptions().timeZone };

export function keepDraft({ draft }: Outcome): void {
  if (draft && 'note' in draft) noteOf(draft.ref).set(draft.note ?? '');
  if (draft && 'part' in draft) partDraftOf(draft.ref).set(draft.part);
}

/** `onEnd` is given each result, or nothing after a failure. */
export function useRunner<Result>(onEnd?: (result: Result | undefined) => void): Runner {
  const { run, isBusy, failure } = useWriter();
  const [role, setRole] = useState<Action['role']>();
  const act: Runner['act'] = async (action, { text = '', leadsTo, onUndone } = {}) => {
    const { about, subject } = action;
    const [href, pass, said] = [location.hash, passOpenItem(), lastDone.get()];
    setRole(action.role);
    const result = await run(() => callOperation<never>(callOf(action, text), subject));
    onEnd?.(result);
    // What the bar says of an earlier action must not pass for the outcome of this one.
    if (result === undefined && location.hash === href && lastDone.get() === said) sayDone(undefined);
    if (result === undefined) return undefined;
    const outcome = action.outcome(result, Date.now(), text);
    const { more = [], goesOn, isWarning, undo } = outcome;
    keepDraft(outcome);
    const given = typeof leadsTo === 'function' ? leadsTo() : leadsTo;
    const next = location.hash === href && !leadsTo && goesOn && nextPath(about);
    if (next) pass(next);
    if (location.hash === href) location.hash = next || given || href;
    // Where the page stays, the item itself shows the rest.
    const lines = [
      outcome.text,
      ...(location.hash === href ? [] : more),
      next && next !== INBOX_PATH && HERE_IS_THE_NEXT,
    ];
    sayDone({
      text: compact(...lines).join(given ? '\n' : ' '),
      isWarning,
      undo,
      subject,
      href: given || href,
      onUndone,
    });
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

/** The text that an action sends, above the button that sends it. */
function Shown({ text, label, act }: { text: string; label: string; act(): unknown }): JSX.Element {
  const seen = useSeen(true);
  return (
    <div class="shown">
      <div ref={seen.ref}>
        <Verbatim text={text} />
      </div>
      <Button label={label} tone="primary" disabled={!seen.isAllSeen} act={act} />
    </div>
  );
}

/** For an action with a prompt, or with text to show, the last tap opens that. */
function ActionButton({ action, runner }: { action: Action; runner: Runner }): JSX.Element {
  const { label, keys, confirmation, prompt } = action;
  const [asking, setAsking] = useState<{ byKey: boolean }>();
  const { shows, brief = '' } = confirmation ?? {};
  const opens = prompt ?? shows;
  const toggle = (event: MouseEvent): void => setAsking(asking ? undefined : { byKey: event.detail === 0 });
  return (
    <>
      <Button
        label={label}
        warning={asking || shows ? undefined : confirmation?.brief}
        meaning={action.input}
        shortcut={keys.join(' ') || undefined}
        isExpanded={opens ? asking !== undefined : undefined}
        act={opens ? toggle : () => runner.act(action)}
      />
      {shows && asking && <Shown key={shows} text={shows} label={brief} act={() => runner.act(action)} />}
      {prompt && asking && (
        <PromptForm prompt={prompt} byKey={asking.byKey} answer={(text) => runner.act(action, { text })} />
      )}
    </>
  );
}

/** For buttons that share a view with another item, which the keys belong to. */
export function withoutKeys(actions: Action[]): Action[] {
  return actions.map((action) => ({ ...action, keys: [] }));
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
