import { useState } from 'preact/hooks';
import type { NeedView } from '../../../../domain/needs/view';
import { needPath } from '../../../../domain/notices/paths';
import type { Answer } from '../../../../domain/rulings/decide';
import type { Status } from '../../../../domain/sessions/roll-up';
import { askedBackWords, HELD, ruledWords, UNDONE } from '../../../words/done';
import { warningAfterRuling } from '../../../words/needs';
import { releaseWords, snoozeWords } from '../../../words/snooze';
import { sayDone } from '../kit/done-bar';
import { nextPath } from '../kit/queue';
import { useDraft } from '../kit/use-draft';
import { useWriter } from '../parts';
import type { Failure } from '../server';

export interface Actions {
  note: string;
  setNote(note: string): void;
  isBusy: boolean;
  /** The failure of the last request, if it came from that group of controls. */
  failureOf(group: 'words' | 'options' | 'rest'): Failure | undefined;
  /** `label` names the option; an answer in words has none. */
  rule(answer: Answer, label?: string): void;
  askBack(): void;
  /** On a closed need it is the undo. */
  hold(): void;
  release(): void;
  /** With no time, it ends the snooze. */
  snooze(until?: string): void;
}

/** All that a person can do with a need. `onChange` is given nothing where a request failed. */
export function useActions(need: NeedView, status: Status, onChange: (need?: NeedView) => void): Actions {
  const { id, digest } = need;
  const [note, setNote] = useDraft(`note.${id}`);
  const { write, isBusy, failure } = useWriter();
  const [group, setGroup] = useState('');
  const href = needPath(id);
  const [here, next] = [location.hash, nextPath(status)];
  const goOn = (): void => {
    if (location.hash === here) location.hash = next;
  };
  const send = async (from: string, verb: string, body: object, then: (view: NeedView) => void): Promise<void> => {
    setGroup(from);
    const view = await write<NeedView>(`needs/${id}/${verb}`, body);
    onChange(view);
    if (view) then(view);
  };
  return {
    note,
    setNote,
    isBusy,
    failureOf: (asked) => (asked === group ? failure : undefined),
    rule: (answer, label) =>
      send(label ? 'options' : 'words', 'rule', { ...answer, note, digest }, (view) => {
        setNote('');

        const undo = [{ path: `needs/${id}/hold`, body: { digest } }];
        sayDone({ text: ruledWords(view, label), undo, href, onUndone: () => setNote(note) });
        // A warning must be read, so the page stays on it.
        if (need.status === 'open' && !warningAfterRuling(view) && !view.notWoken && !view.notTrusted) goOn();
      }),
    askBack: () =>
      send('words', 'comment', { text: note }, () => {
        setNote('');
        sayDone({ text: askedBackWords(need) });
        goOn();
      }),
    hold: () =>
      send('rest', 'hold', { note, digest }, () => {
        setNote('');
        if (need.status !== 'open') return sayDone({ text: UNDONE });
        const undo = [{ path: `needs/${id}/hold`, body: { digest, release: true } }];
        sayDone({ text: HELD, undo, href });
      }),
    release: () =>
      send('rest', 'hold', { digest, release: true }, (view) => {
        const undo = [{ path: `needs/${id}/hold`, body: { digest } }];
        sayDone({ text: releaseWords(view, Date.now()), undo, href });
      }),
    snooze: (until) => {
      const tz = Intl.DateTimeFormat().resolvedOptions().timeZone;
      send('rest', 'snooze', until ? { until, tz, digest } : { clear: true }, (view) => {
        const undo = [
          { path: `needs/${id}/snooze`, body: until ? { clear: true } : { until: need.snoozedUntil, digest } },
        ];
        sayDone({ text: snoozeWords(view, Date.now()), undo, href });
        if (until) goOn();
      });
    },
  };
}
