import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { visibleLines } from '../../../domain/text/visible';
import { useKept } from './kit/use-kept';
import { callApi, type Failure } from './server';

export interface ViewProps {
  now: number;
  /** False with the read-only token, and while the server is lost. */
  canWrite: boolean;
}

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
  act(): unknown;
}

export function ConfirmButton({
  label,
  warning,
  tone = '',
  disabled = false,
  shortcut,
  act,
}: ConfirmProps): JSX.Element {
  const [isArmed, setArmed] = useState(false);
  const tap = (): void => {
    setArmed(!isArmed && warning !== undefined);
    if (isArmed || warning === undefined) act();
  };
  return (
    <button
      type="button"
      class={isArmed ? 'danger' : tone}
      disabled={disabled}
      aria-keyshortcuts={shortcut}
      onBlur={() => setArmed(false)}
      onClick={tap}
    >
      {isArmed ? warning : label}
    </button>
  );
}

export interface Writer {
  isBusy: boolean;
  failure: Failure | undefined;
  /** Gives the server's reply, or nothing where it failed. */
  write<T>(path: string, body: object): Promise<T | undefined>;
}

export function useWriter(): Writer {
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState<Failure>();
  async function write<T>(path: string, body: object): Promise<T | undefined> {
    setBusy(true);
    setFailure(undefined);
    try {
      return await callApi<T>(path, body);
    } catch (thrown) {
      setFailure(thrown as Failure);
      return undefined;
    } finally {
      setBusy(false);
    }
  }
  return { isBusy, failure, write };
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
