import type { TurnCheck } from '../../../schemas/config';
import type { Placement, Wait } from '../../../schemas/session';
import type { SubState } from '../../../schemas/substates';
import { fingerprint } from '../hash';
import { BUILTIN_CANNOT_JUDGE, builtinCanJudge } from '../substates/warnings';
import { millis } from '../time';
import { placeWait } from './builtin/asks';
import type { Choice } from './questions';
import { MIN_CONFIDENCE, requestWindowOf } from './verdict';

export type Placed = Pick<Placement, 'subState' | 'notSorted'>;

export const SECRET_LEFT = 'its text still looks secret after redaction, so it was not sent';

export function isRemote({ provider }: TurnCheck): boolean {
  return provider === 'chat' || provider === 'evaluate';
}

export function basisOf(states: readonly SubState[], { provider, url, model }: TurnCheck): string {
  return fingerprint([states.map(({ id, name, description }) => [id, name, description]), provider, url, model]);
}

export function isBeingPlaced(wait: Wait | undefined, settings: TurnCheck, now: number): boolean {
  const since = wait?.placement?.placingSince;
  return since !== undefined && Math.abs(now - millis(since)) < requestWindowOf(settings);
}

/** A permission dialog goes to the default column. Other waits are sorted once for each set and provider. */
export function wantsPlacing(wait: Wait | undefined, basis: string, settings: TurnCheck, now: number): wait is Wait {
  if (!wait || wait.type === 'dialog' || isBeingPlaced(wait, settings, now)) return false;
  return wait.placement?.basis !== basis || wait.placement.placingSince !== undefined;
}

export function textOfWait({ text, options }: Wait): string {
  return [text, ...options.map((option) => `- ${option}`)].join('\n').trim();
}

export function notSorted(reason: string): Placed {
  return { subState: null, notSorted: reason };
}

export function placedBy({ choice, confidence }: Choice, states: readonly SubState[]): Placed {
  if (!states.some(({ id }) => id === choice)) return notSorted(`the set has no "${choice.slice(0, 40)}"`);
  if (confidence >= MIN_CONFIDENCE) return { subState: choice, notSorted: null };
  return notSorted(`the classifier was not sure enough (${confidence.toFixed(2)}, under ${MIN_CONFIDENCE})`);
}

/** Undefined if a provider must be asked. */
export function placedAtOnce(text: string, states: readonly SubState[], settings: TurnCheck): Placed | undefined {
  if (settings.provider === 'off') return notSorted('turn check is off');
  if (text.trim() === '') return notSorted('it has no text');
  if (isRemote(settings)) return undefined;
  return builtinCanJudge(states) ? placedBy(placeWait(text), states) : notSorted(BUILTIN_CANNOT_JUDGE);
}
