// Says what the last action did, and undoes it. It has a place of its own above the view, so that it covers no button.
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { type Attempt, type Call, SAID_FOR_MS, type Undo } from '../../../../domain/inbox/action';
import { callOperation, type Failure, useWriter } from '../server';
import { keepDraft } from './actions';
import { Button, ErrorNotice, plain } from './controls';
import { type Done, lastDone, sayDone } from './memory';

/** Throws where the server is away before any call is made, as the undo can then be tried again. */
async function attemptAll(calls: Call[], subject: string | undefined): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  for (const call of calls) {
    try {
      attempts.push({ result: await callOperation(call, subject) });
    } catch (thrown) {
      const { status, message } = thrown as Failure;
      if (status === 0 && attempts.length === 0) throw thrown;
      // Each further request would only wait out its limit.
      if (status === 0) break;
      attempts.push({ error: message });
    }
  }
  return attempts;
}

function Bar({ text, isWarning, undo, subject, href, onUndone }: Done): JSX.Element {
  const { run, isBusy, failure } = useWriter();
  const bar = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const timer = isWarning || isBusy || failure ? undefined : setTimeout(sayDone, SAID_FOR_MS, undefined);
    return () => clearTimeout(timer);
  }, [isBusy, failure]);
  // Whatever else sticks to the top, or scrolls there, keeps clear of it.
  useLayoutEffect(() => {
    const { style } = document.documentElement;
    style.setProperty('--bar', `${bar.current?.offsetHeight}px`);
    return () => void style.removeProperty('--bar');
  });
  const takeBack = async ({ calls, outcome }: Undo): Promise<void> => {
    const attempts = await run(() => attemptAll(calls, subject));
    if (!attempts) return;
    const error = calls.length === 1 && attempts[0]?.error;
    if (error) return sayDone({ text: `Not undone. ${error}`, isWarning: true });
    const undone = outcome(attempts);
    keepDraft(undone);
    onUndone?.();
    if (href) location.hash = href;
    sayDone({ text: [undone.text, ...(undone.more ?? [])].join('\n'), isWarning: undone.isWarning });
  };
  return (
    <div ref={bar} class={isWarning ? 'done-bar warning' : 'done-bar'}>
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
  useEffect(
    () => addEventListener('hashchange', () => lastDone.get()?.view === location.hash || sayDone(undefined)),
    [],
  );
  return (
    <div class="said" role="status">
      {done && <Bar key={done.at} {...done} />}
    </div>
  );
}
