import { snoozeNeed } from '../../app/status/put-off';
import { snoozeSession } from '../../app/status/snooze';
import { snoozeWords } from '../words/snooze';
import { fieldOf } from './field';
import { guarded } from './guard';
import type { Key } from './keyboard';
import { stayedInAsks } from './selection';
import type { Services } from './services';
import { hint, type Snoozable, type SnoozeEffect, type State, type Step, say } from './state';

/** Asks until when, or wakes what is snoozed. */
export function pressSnooze(state: State, about: Snoozable, key: Key): Step {
  if (about.snoozedUntil) return guarded(state, key, { state, effect: { type: 'snooze', about } });
  if ('mark' in about && about.mark !== 'needs-you') return hint(state, 'Only a waiting session can be snoozed.');
  return { state: { ...state, entry: { type: 'snooze', about, field: fieldOf('') } } };
}

export function performSnooze(state: State, { about, until }: SnoozeEffect, { context, refreshed }: Services): State {
  const options = { until, clear: until === undefined };
  const row =
    'mark' in about
      ? snoozeSession(context, `${about.host}:${about.id}`, { ...options, since: about.since })
      : snoozeNeed(context, about, { ...options, digest: about.digest });
  const next = stayedInAsks(state, refreshed({ ...state, entry: undefined }), performance.now());
  return say(next, 'done', snoozeWords(row, context.now()));
}
