import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Status } from '../../../../domain/sessions/roll-up';
import { visibleLines } from '../../../../domain/text/visible';
import type { Failure } from '../server';
import { useKept } from './memory';

export interface ViewProps {
  now: number;
  /** False with the read-only token, and while the server is lost. */
  canWrite: boolean;
}

export type StatusProps = ViewProps & { status: Status };

/** Text that an agent wrote. Preact escapes markup; this shows the characters that could hide or reorder text. */
export function plain(text: string): string {
  return visibleLines(text).join('\n');
}

export function Tag({ tone = 'quiet', children }: { tone?: string; children: ComponentChildren }): JSX.Element {
  return <span class={`tag ${tone}`}>{children}</span>;
}

export function ErrorNotice({ failure }: { failure: Failure | undefined }): JSX.Element | null {
  const notice = useRef<HTMLDivElement>(null);
  useEffect(() => notice.current?.scrollIntoView({ block: 'nearest' }), [failure?.message]);
  if (!failure) return null;
  return (
    <div ref={notice} class="notice danger" role="alert">
      <strong>{plain(failure.message)}</strong>
      {failure.problems.map(({ field, message }) => (
        <span key={`${field} ${message}`}>{plain(field ? `${field}: ${message}` : message)}</span>
      ))}
      <span>{plain(failure.hint)}</span>
    </div>
  );
}

interface ConfirmProps {
  label: string;
  /** What it says after the first tap. Without it, one tap acts. */
  warning: string | undefined;
  tone?: string;
  disabled?: boolean;
  /** Its key on a desktop. */
  shortcut?: string;
  isExpanded?: boolean | undefined;
  act(event: MouseEvent): unknown;
}

export function ConfirmButton({
  label,
  warning,
  tone = '',
  disabled = false,
  shortcut,
  isExpanded,
  act,
}: ConfirmProps): JSX.Element {
  const [isArmed, setArmed] = useState(false);
  const tap = (event: MouseEvent): void => {
    setArmed(!isArmed && warning !== undefined);
    if (isArmed || warning === undefined) act(event);
  };
  return (
    <button
      type="button"
      class={isArmed ? 'danger' : tone}
      disabled={disabled}
      aria-keyshortcuts={shortcut}
      aria-expanded={isExpanded}
      onBlur={() => setArmed(false)}
      onClick={tap}
    >
      {isArmed ? warning : label}
    </button>
  );
}

const AT_FIRST = 40;

interface PagedProps<T> {
  /** Under this name it remembers how many rows it shows. */
  name: string;
  rows: readonly T[];
  draw(row: T): JSX.Element;
}

/** The first rows of a long list, and a button for more: a thousand cards would make a phone crawl. */
export function PagedList<T>({ name, rows, draw }: PagedProps<T>): JSX.Element {
  const [most, setMost] = useKept(`shown.${name}`, AT_FIRST);
  return (
    <>
      <ul class="cards">{rows.slice(0, most).map(draw)}</ul>
      {rows.length > most && (
        <button type="button" class="wide" onClick={() => setMost(most * 3)}>
          Show more ({rows.length - most} left)
        </button>
      )}
    </>
  );
}
