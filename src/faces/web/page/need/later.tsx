import type { JSX } from 'preact';
import type { NeedView } from '../../../../domain/needs/view';
import { Snooze } from '../kit/snooze';
import type { Actions } from './use-actions';

/** The ways to put an open need off, and to take it up again. */
export function Later({ need, actions }: { need: NeedView; actions: Actions }): JSX.Element {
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
        <Snooze snooze={actions.snooze} />
      )}
    </>
  );
}
