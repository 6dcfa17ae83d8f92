import type { NeedRow } from '../../needs/view';
import type { SessionRow } from '../../sessions/rows';
import { askName, timeLeft } from '../../words/needs';
import { sessionName } from '../../words/sessions';
import { type Draft, type Offer, type Offered, type Outcome, type Prompt, undoBy } from '../action';
import { sessionRef } from '../subject';
import { lastingIdOf, whyNotOpen } from './needs';

type Row = NeedRow | SessionRow;

const UNTIL: Prompt = {
  field: 'until',
  label: 'Snooze until',
  hint: 'snooze: 1h if empty, or 30m, 2d, tomorrow 09:00',
  presets: { '1h': '1 hour', '4h': '4 hours', 'tomorrow 09:00': 'Tomorrow at 9' },
  placeholder: 'Or a time, such as 3d',
};

/** For a list of keys. */
export const PUT_OFF_HELP = 'snooze or wake it';

interface Target {
  operation: string;
  /** What finds the row. */
  names: object;
  /** What the person saw of it, so that a snooze hides nothing newer. */
  shown: object;
  subject: string;
}

function snoozeOf(row: Row, { operation, names, shown, subject }: Target, { tz }: Draft): Offered {
  const until = row.snoozedUntil;
  const clear = { ...names, clear: true };
  const said = ({ snoozedUntil }: Row, now: number): string =>
    snoozedUntil ? `Snoozed ${subject} for ${timeLeft(snoozedUntil, now)}.` : `Brought back ${subject}.`;
  const outcome = (after: Row, now: number): Outcome => {
    const input = { ...(until ? { ...names, ...shown, until } : clear), ifUntil: after.snoozedUntil ?? '' };
    const undo = undoBy<Row>({ operation, input }, (back) => ({ text: `Undone. ${said(back, now)}` }));
    return { text: said(after, now), goesOn: !until, undo };
  };
  const both = { keys: ['z'], operation, subject, outcome };
  if (until) return { ...both, name: 'unsnooze', label: 'End the snooze', hint: 'wake', input: clear };
  const input = { ...names, ...shown, tz };
  return { ...both, name: 'snooze', label: 'Snooze…', hint: 'snooze', input, prompt: UNTIL };
}

/** Puts off an ask or a waiting session, or brings it back. Each is the other's undo. */
export const putOff: Offer = ({ ask, session }, draft) => {
  if (ask) {
    const [names, shown] = [{ id: lastingIdOf(ask) }, { digest: ask.digest }];
    const action = snoozeOf(ask, { operation: 'needs.snooze', names, shown, subject: askName(ask) }, draft);
    return { ...action, whyNot: whyNotOpen(ask) };
  }
  if (!session) return undefined;
  const { id, host, since, mark } = session;
  const target = { operation: 'sessions.snooze', names: { id, host }, shown: { since }, subject: sessionName(session) };
  const action = snoozeOf(session, target, draft);
  const whyNot =
    mark === 'needs-you' || session.stalled || session.snoozedUntil
      ? undefined
      : 'Only a waiting or stalled session can be snoozed.';
  return { ...action, about: sessionRef(session), whyNot };
};
