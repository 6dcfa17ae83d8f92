import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { ErrorNotice, plain, useWriter } from '../parts';

export interface Done {
  text: string;
  /** The requests that take it back. */
  undo?: { path: string; body: object }[];
  /** Where to go once it is undone. */
  href?: string;
  onUndone?(): void;
  /** In place of `undo`, where the outcome needs words of its own. It gives them. */
  undoAndTell?(): Promise<string>;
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
  return <div role="status">{done && <Bar key={JSON.stringify(done)} {...done} />}</div>;
}

function Bar({ text, undo = [], href, onUndone, undoAndTell }: Done): JSX.Element {
  const { write, isBusy, failure } = useWriter();
  const takeBack = async (): Promise<void> => {
    if (undoAndTell) {
      show({ text: 'Undoing…' });
      return show({ text: await undoAndTell() });
    }
    for (const { path, body } of undo) if (!(await write(path, body))) return;
    onUndone?.();
    show({ text: 'Undone.' });
    if (href) location.hash = href;
  };
  return (
    <div class="done-bar">
      <span>{plain(text)}</span>
      {(undo.length > 0 || undoAndTell) && (
        <button type="button" aria-keyshortcuts="u" disabled={isBusy} onClick={takeBack}>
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
