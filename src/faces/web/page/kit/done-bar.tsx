import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { ErrorNotice, plain, useWriter } from '../parts';

export interface Done {
  text: string;
  /** The requests that take it back. `words` speaks where one's outcome is not simply that it is undone. */
  undo?: { path: string; body: object; words?(outcome: object): string | undefined }[];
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
    let said: string | undefined;
    for (const { path, body, words } of undo) {
      const outcome = await write<object>(path, body);
      if (!outcome) return;
      said ??= words?.(outcome);
    }
    onUndone?.();
    show({ text: said ?? 'Undone.' });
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
