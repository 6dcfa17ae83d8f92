import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';

const SNOOZES = { '1h': '1 hour', '4h': '4 hours', 'tomorrow 09:00': 'Tomorrow at 9' };

/** Asks until when, in any spelling of a deadline. */
export function Snooze({ snooze }: { snooze(until: string): unknown }): JSX.Element {
  const [until, setUntil] = useState('');
  const submit = (event: Event): void => {
    event.preventDefault();
    snooze(until);
  };
  const field = useRef<HTMLInputElement>(null);
  // Opened by its key, it takes what is typed next, which could otherwise rule.
  const openByKey = (event: MouseEvent): void => {
    const details = field.current?.closest('details');
    if (event.detail > 0 || !details || details.open) return;
    event.preventDefault();
    details.open = true;
    field.current?.focus();
  };
  return (
    <details>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a control */}
      <summary class="button" aria-keyshortcuts="z" onClick={openByKey}>
        Snooze
      </summary>
      <form class="actions" onSubmit={submit}>
        {Object.entries(SNOOZES).map(([time, label]) => (
          <button key={time} type="button" onClick={() => snooze(time)}>
            {label}
          </button>
        ))}
        <input
          ref={field}
          aria-label="Snooze until"
          placeholder="Another time, such as 3d"
          value={until}
          onInput={(event) => setUntil(event.currentTarget.value)}
        />
        <button type="submit" disabled={until.trim() === ''}>
          Set
        </button>
      </form>
    </details>
  );
}
