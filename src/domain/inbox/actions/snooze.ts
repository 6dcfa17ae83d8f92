import type { NeedRow } from '../../needs/view';
import type { SessionRow } from '../../sessions/rows';
import { snoozeWords } from '../../words/needs';
import { type Offer, type Outcome, type Prompt, undoBy } from '../action';
import { needRef, type Subject, sessionRef } from '../subject';
import { lastingIdOf, whyNotOpen } from './needs';

const UNTIL: Prompt = {
  field: 'until',
  label: 'Snooze until',
  hint: 'snooze: 1h if empty, or 30m, 2d, tomorrow 09:00',
  presets: { '1h': '1 hour', '4h': '4 hours', 'tomorrow 09:00': 'Tomorrow at 9' },
  placeholder: 'Or a time, such as 3d',
};

interface Target {
  about: string;
  row: NeedRow | SessionRow;
  operation: string;
  names: object;
  /** What the person saw of it, so that a snooze hides nothing newer. */
  shown: object;
  whyNot: string | undefined;
}

function targetOf({ ask, session }: Subject): Target | undefined {
  if (ask) {
    const [names, shown] = [{ id: lastingIdOf(ask) }, { digest: ask.digest }];
    return { about: needRef(ask), row: ask, operation: 'needs.snooze', names, shown, whyNot: whyNotOpen(ask) };
  }
  if (!session) return undefined;
  const { id, host, since, mark } = session;
  const whyNot = mark === 'needs-you' ? undefined : 'Only a waiting session can be snoozed.';
  const [names, shown] = [{ id, host }, { since }];
  return { about: sessionRef(session), row: session, operation: 'sessions.snooze', names, shown, whyNot };
}

/** Puts off an ask or a waiting session, or brings it back. Each is the other's undo. */
export const snooze: Offer = (subject, { tz }) => {
  const target = targetOf(subject);
  if (!target) return undefined;
  const { about, row, operation, names, shown, whyNot } = target;
  const until = row.snoozedUntil;
  const clear = { ...names, clear: true };
  const opposite = { operation, input: until ? { ...names, ...shown, until } : clear };
  const outcome = (after: NeedRow | SessionRow, now: number): Outcome => ({
    text: snoozeWords(after, now),
    goesOn: !until,
    undo: undoBy(opposite),
  });
  const both = { about, keys: ['z'], operation, outcome };
  if (until) return { ...both, name: 'unsnooze', label: 'End the snooze', hint: 'wake', input: clear };
  const input = { ...names, ...shown, tz };
  return { ...both, name: 'snooze', label: 'Snooze…', hint: 'snooze', input, prompt: UNTIL, whyNot };
};
