import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

interface Props {
  snooze(until: string): unknown;
}

const SNOOZES = { '1h': '1 hour', '4h': '4 hours', 'tomorrow 09:00': 'Tomorrow at 9' };

function SnoozeTimes({ snooze, byKey }: Props & { byKey: boolean }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  // Opened by its key, it takes what is typed next, which could otherwise rule.
  useLayoutEffect(() => void (byKey && field.current?.focus()), []);
  const submit = (event: Event): void => {
    event.preventDefault();
    const until = field.current?.value.trim();
    if (until) snooze(until);
  };
  return (
    <form class="actions" onSubmit={submit}>
      {Object.entries(SNOOZES).map(([time, label]) => (
        <button key={time} type="button" onClick={() => snooze(time)}>
          {label}
        </button>
      ))}
      <input ref={field} aria-label="Snooze until" placeholder="Or a time, such as 3d" enterKeyHint="go" />
    </form>
  );
}

/** Asks until when, in any spelling of a deadline. */
export function Snooze({ snooze }: Props): JSX.Element {
  const [asking, setAsking] = useState<{ byKey: boolean }>();
  const toggle = (event: MouseEvent): void => setAsking(asking ? undefined : { byKey: event.detail === 0 });
  return (
    <>
      <button type="button" aria-keyshortcuts="z" aria-expanded={asking !== undefined} onClick={toggle}>
        Snooze…
      </button>
      {asking && <SnoozeTimes snooze={snooze} byKey={asking.byKey} />}
    </>
  );
}
