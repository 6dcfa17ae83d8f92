import type { ComponentChildren, JSX, RefObject, RenderableProps } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { CONFIRM_WITHIN_MS } from '../../../../domain/inbox/action';
import { visibleLines } from '../../../../domain/text/visible';
import type { Failure } from '../server';
import { focusCard } from './input';
import { kept } from './memory';

/** Text that an agent wrote. Preact escapes markup; this shows the characters that could hide or reorder text. */
export function plain(text: string): string {
  return visibleLines(text).join('\n');
}

export function Tag({ text, tone = 'quiet' }: { text: string; tone?: string }): JSX.Element {
  return <span class={`tag ${tone}`}>{plain(text)}</span>;
}

interface NoticeProps {
  heading?: string;
  /** Each stands on a line of its own. */
  text?: string | string[];
  tone?: string;
  role?: 'alert' | 'status';
  box?: RefObject<HTMLDivElement>;
  /** A button among them stands beside the text. */
  children?: ComponentChildren;
}

export function Notice({ heading, text = [], tone = '', role, box, children }: NoticeProps): JSX.Element {
  return (
    <div ref={box} class={`notice ${tone}`} role={role}>
      {heading && <strong>{plain(heading)}</strong>}
      {[text].flat().map((line, at) => (
        <span key={at}>{plain(line)}</span>
      ))}
      {children}
    </div>
  );
}

export function noticeOf(text: string): JSX.Element {
  return <Notice key={text} text={text} />;
}

export function ErrorNotice({ failure }: { failure: Failure | undefined }): JSX.Element | null {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => box.current?.scrollIntoView({ block: 'nearest' }), [failure?.message]);
  if (!failure) return null;
  const problems = failure.problems.map(({ field, message }) => (field ? `${field}: ${message}` : message));
  return <Notice box={box} tone="danger" role="alert" heading={failure.message} text={[...problems, failure.hint]} />;
}

interface ButtonProps {
  label: string;
  /** What it says after the first tap. Without it, one tap acts. */
  warning?: string;
  /** What the second tap would send. A change to it drops the question. */
  meaning?: unknown;
  tone?: string;
  disabled?: boolean;
  /** Its keys on a desktop. */
  shortcut?: string;
  isExpanded?: boolean;
  /** Without it, the button submits its form. */
  act?(event: MouseEvent): unknown;
}

/**
 * For a button that asks once more, where it has a `warning`. The question is dropped in time, by any other input, by
 * leaving the tab, and where `meaning` changes. It is not tied to focus, which Safari does not give to a tapped button.
 */
export function useConfirmation(
  warning: string | undefined,
  meaning: unknown,
  act: ButtonProps['act'],
): [boolean, (event: MouseEvent) => void] {
  const asked = JSON.stringify([warning, meaning]);
  const [armed, arm] = useState<{ asked: string; button: EventTarget | null }>();
  useLayoutEffect(() => {
    if (!armed) return;
    const over = new AbortController();
    const drop = (): void => arm(undefined);
    const dropUnlessOwn = (event: Event): unknown =>
      event.composedPath().some((each) => each === armed.button) || drop();
    for (const type of ['click', 'input', 'focusin', 'visibilitychange'])
      document.addEventListener(type, dropUnlessOwn, { signal: over.signal, capture: true });
    const timer = setTimeout(drop, armed.asked === asked ? CONFIRM_WITHIN_MS : 0);
    return () => {
      over.abort();
      clearTimeout(timer);
    };
  }, [armed, asked]);
  const isArmed = armed?.asked === asked;
  const tap = (event: MouseEvent): void => {
    const acts = isArmed || warning === undefined;
    arm(acts ? undefined : { asked, button: event.currentTarget });
    if (acts) act?.(event);
  };
  return [isArmed, tap];
}

export function Button({
  label,
  warning,
  meaning,
  tone,
  disabled,
  shortcut,
  isExpanded,
  act,
}: ButtonProps): JSX.Element {
  const [isArmed, tap] = useConfirmation(warning, [disabled, meaning], act);
  return (
    <button
      type={act ? 'button' : 'submit'}
      class={isArmed ? 'danger' : tone}
      disabled={disabled}
      aria-keyshortcuts={shortcut}
      aria-expanded={isExpanded}
      onClick={tap}
    >
      {plain((isArmed && warning) || label)}
    </button>
  );
}

export type Bound = { value: string; onInput(event: { currentTarget: { value: string } }): void };

/** The attributes that tie an input, a text area or a select to its value. */
export function bound(value: string, set: (value: string) => void): Bound {
  return { value, onInput: ({ currentTarget }) => set(currentTarget.value) };
}

export function option(value: string, label = value): JSX.Element {
  return (
    <option key={value} value={value}>
      {plain(label)}
    </option>
  );
}

export function SearchField(field: Bound): JSX.Element {
  const toResults = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    focusCard(0);
  };
  return (
    <input
      type="search"
      aria-label="Search"
      placeholder="Search"
      aria-keyshortcuts="/"
      onKeyDown={toResults}
      {...field}
    />
  );
}

/** A `<details>` that is as it was left on coming back. */
export function Fold({ name, summary, children }: RenderableProps<{ name: string; summary: string }>): JSX.Element {
  const isOpen = kept(`open.${name}`, false);
  return (
    <details class="list-fold" open={isOpen.get()} onToggle={({ currentTarget }) => isOpen.set(currentTarget.open)}>
      <summary>{summary}</summary>
      {children}
    </details>
  );
}
