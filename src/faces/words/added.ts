import type { Added } from '../../app/needs/draft-need';
import { formatDuration } from '../../domain/text/duration';
import { millis } from '../../domain/time';
import { earlierSentences } from '../../domain/words/needs';

/** What was derived from an ask, and why. */
export function derivedLines({ view, risk, declaredKind, isRepeat, isAmendment }: Added, now: number): string[] {
  const left = formatDuration(Math.max(0, Math.round((millis(view.defaultAt) - now) / 1000) * 1000));
  return [
    isRepeat && 'You have asked this already, and it is still open. This is its id.',
    isAmendment && `This amends ${view.id}, and the person is shown what changed.`,
    ...earlierSentences(view),
    risk.raisedBecause && `Kind raised from ${declaredKind} to ${view.kind}: ${risk.raisedBecause}.`,
    view.reversible
      ? 'Reversible: nothing in the evidence destroys or spends.'
      : `Not reversible: ${risk.irreversibleBecause}.`,
    `Impact ${view.impact}: ${risk.impactBecause}.`,
    view.level === 'blocking'
      ? 'Blocking: stop until there is a ruling.'
      : view.held
        ? 'The person holds it, so it takes no default.'
        : view.askedBack
          ? 'Optional, but the person has asked back, so it takes no default.'
          : `Optional: takes the default ${view.default} at ${view.defaultAt}, in ${left}.`,
  ].filter((line) => typeof line === 'string');
}
