import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Attempt, Call, Undo } from '../../../../domain/inbox/action';
import { callOperation, type Failure, useWriter } from '../server';
import { ErrorNotice, plain } from './controls';
import { keepNotes } from './memory';

export interface Done {
  text: string;
  undo?: Undo | undefined;
  /** Where to go once it is undone. */
  href?: string;
  onUndone?: (() => void) | undefined;
}

let show: (done: Done | undefined) => void = () => undefined;

/** Says what a tap did, in a bar that outlasts the view. */
export function sayDone(done: Done): void {
  show(done);
}

export function DoneBar(): JSX.Element {
  const [done, setDone] = useState<Done>();
  useEffect(() => {
    show = setDone;
  }, []);
  return <div role="status">{done && <Bar key={JSON.stringify([done.text, done.undo?.calls])} {...done} />}</div>;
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
    keepNotes(undone.notes);
    onUndone?.();
    show({ text: [undone.text, ...(undone.more ?? [])].join('\n') });
    if (href) location.hash = href;
  };
  return (
    <div class="done-bar">
      <span>{plain(text)}</span>
      {undo && (
        <button type="button" aria-keyshortcuts="u" disabled={isBusy} onClick={() => takeBack(undo)}>
          Undo
        </button>
      )}
      <button type="button" aria-label="Close this message" onClick={() => show(undefined)}>
        ×
      </button>
      <ErrorNotice failure={failure} />
    </div>
  );
}
