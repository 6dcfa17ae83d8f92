import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { dialogTitle } from '../../../../domain/dialogs/content';
import type { DialogView } from '../../../../domain/dialogs/view';
import { dialogPath } from '../../../../domain/notices/paths';
import { HOUR } from '../../../../domain/time';
import { dialogStateWords } from '../../../words/dialogs';
import { sayDone } from '../kit/done-bar';
import { plain } from '../parts';
import { callApi } from '../server';

let report: (dialog: DialogView) => void = () => undefined;

/** Only the tool's result shows that the pane was first, and that can take long. So it looks ever less often. */
export function followAnswer(id: string, afterMs = 1000): void {
  setTimeout(async () => {
    const dialog = await callApi<DialogView>(`dialogs/${id}`).catch(() => undefined);
    if (dialog?.outcome?.by === 'pane') report(dialog);
    else if (afterMs < HOUR) followAnswer(id, afterMs * 1.5);
  }, afterMs);
}

/** The answers from this page that had no effect. Each stays, in every view, until it is closed. */
export function LostAnswers(): JSX.Element {
  const [lost, setLost] = useState<DialogView[]>([]);
  useEffect(() => {
    report = (dialog) => {
      setLost((before) => [...before, dialog]);
      // The bar may still say that it was answered, and the top of the page may be out of sight.
      sayDone({ text: dialogStateWords(dialog) });
    };
  }, []);
  return (
    <>
      {lost.map((dialog) => (
        <div key={dialog.id} class="notice danger with-button" role="alert">
          <a href={dialogPath(dialog.id)}>
            <strong>{plain(`${dialogTitle(dialog)} (${dialog.host})`)}</strong> {plain(dialogStateWords(dialog))}
          </a>
          <button type="button" onClick={() => setLost(lost.filter((each) => each !== dialog))}>
            Close
          </button>
        </div>
      ))}
    </>
  );
}
