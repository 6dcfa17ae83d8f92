import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { NeedView } from '../../../../domain/needs/view';
import type { Actions } from './use-actions';

const SNOOZES = { '1h': '1 hour', '4h': '4 hours', 'tomorrow 09:00': 'Tomorrow at 9' };

/** The ways to put an open need off, and to take it up again. */
export function Later({ need, actions }: { need: NeedView; actions: Actions }): JSX.Element {
  const [until, setUntil] = useState('');
  const submit = (event: Event): void => {
    event.preventDefault();
    actions.snooze(until);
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
    <>
      <button type="button" aria-keyshortcuts="h" onClick={need.held ? actions.release : actions.hold}>
        {need.held ? 'Release the hold' : 'Hold'}
      </button>
      {need.snoozedUntil ? (
        <button type="button" aria-keyshortcuts="z" onClick={() => actions.snooze()}>
          End the snooze
        </button>
      ) : (
        <details>
          <summary class="button" aria-keyshortcuts="z" onClick={openByKey}>
            Snooze
          </summary>
          <form class="actions" onSubmit={submit}>
            {Object.entries(SNOOZES).map(([time, label]) => (
              <button key={time} type="button" onClick={() => actions.snooze(time)}>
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
      )}
    </>
  );
}
