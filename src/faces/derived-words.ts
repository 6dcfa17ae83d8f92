import type { Added } from '../app/needs/add';
import { formatDuration } from '../domain/text/duration';
import { millis } from '../domain/time';

/** What was derived from an ask, and why. */
export function derivedLines({ view, risk, declaredKind, isRepeat }: Added, now: number): string[] {
  const left = formatDuration(Math.max(0, Math.round((millis(view.decideBy) - now) / 1000) * 1000));
  return [
    isRepeat && 'You have asked this already, and it is still open. This is its id.',
    risk.raisedBecause && `Kind raised from ${declaredKind} to ${view.kind}: ${risk.raisedBecause}.`,
    view.reversible
      ? 'Reversible: nothing in the evidence destroys or spends.'
      : `Not reversible: ${risk.irreversibleBecause}.`,
    `Impact ${view.impact}: ${risk.impactBecause}.`,
    view.level === 'blocking'
      ? 'Blocking: stop until there is a ruling.'
      : `Optional: takes the default ${view.default} at ${view.decideBy}, in ${left}.`,
  ].filter((line) => typeof line === 'string');
}
