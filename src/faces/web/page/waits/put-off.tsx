import type { JSX } from 'preact';
import { DISMISSABLE } from '../../../../domain/sessions/dismissable';
import type { SessionRow } from '../../../../domain/sessions/rows';
import { snoozeWords } from '../../../words/snooze';
import { sayDone } from '../kit/done-bar';
import { Snooze } from '../kit/snooze';
import { ErrorNotice, useWriter } from '../parts';
import { type WaitProps, wayOn } from './frame';

/** Snooze and Dismiss, each with its way back. */
export function PutOff({ session, status, now, canWrite }: WaitProps & { session: SessionRow }): JSX.Element {
  const { host, id, since, mark, project, snoozedUntil, dismissed } = session;
  const { write, isBusy, failure } = useWriter();
  const pathOf = (verb: string): string => `sessions/${encodeURIComponent(id)}/${verb}`;
  const clear = { host, clear: true };
  const putOff = async (verb: string, body: object, words: (row: SessionRow) => string): Promise<void> => {
    const [goOn, href] = [wayOn(status, session), location.hash];
    const row = await write<SessionRow>(pathOf(verb), { host, since, ...body });
    if (!row) return;
    sayDone({ text: words(row), undo: [{ path: pathOf(verb), body: clear }], href });
    goOn();
  };
  const tz = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const snooze = (until: string): unknown => putOff('snooze', { until, tz }, (row) => snoozeWords(row, Date.now()));
  const dismiss = (): unknown => putOff('dismiss', {}, () => `Dismissed until its next event: ${project} on ${host}.`);
  const button = (label: string, act: () => unknown, key?: string): JSX.Element => (
    <button type="button" aria-keyshortcuts={key} disabled={isBusy || !canWrite} onClick={act}>
      {label}
    </button>
  );
  return (
    <div class="answer">
      {snoozedUntil && (
        <div class="notice with-button">
          <span>{snoozeWords(session, now)}</span>
          {button('Bring it back', () => write(pathOf('snooze'), clear), 'z')}
        </div>
      )}
      <fieldset class="actions put-off" disabled={isBusy || !canWrite}>
        {mark === 'needs-you' && !snoozedUntil && <Snooze snooze={snooze} />}
        {DISMISSABLE.includes(mark) && button('Dismiss', dismiss, 'x')}
        {dismissed && button('Undo the dismissal', () => write(pathOf('dismiss'), clear))}
      </fieldset>
      <ErrorNotice failure={failure} />
    </div>
  );
}
