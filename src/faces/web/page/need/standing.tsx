import type { JSX } from 'preact';
import { choseStaleDiff, overruledWarning } from '../../../../domain/evidence/overruled';
import type { NeedView } from '../../../../domain/needs/view';
import { describeRuling } from '../../../../domain/rulings/wording';
import { sentence } from '../../../../domain/text/words';
import { DISPUTED, EVIDENCE_WORDS, OVERDUE_WORDS, proofWarnings } from '../../../words/needs';
import { snoozeWords } from '../../../words/snooze';
import { plain } from '../parts';

function warningsOf(need: NeedView): string[] {
  return [
    overruledWarning(need),
    choseStaleDiff(need) && EVIDENCE_WORDS.stale,
    need.status === 'open' && need.disputed && DISPUTED,
    need.unreadableRulings.length > 0 && 'One of its rulings cannot be read, so what is shown here is not final.',
    need.overdue && OVERDUE_WORDS,
    ...proofWarnings(need),
  ].filter((warning) => typeof warning === 'string');
}

function Outcome({ need, isSound }: { need: NeedView; isSound: boolean }): JSX.Element {
  const isWithdrawn = need.status === 'withdrawn';
  return (
    <div class={need.status === 'ruled' && isSound ? 'notice good' : 'notice'} role="status">
      <strong>{isWithdrawn ? 'This ask was withdrawn.' : plain(sentence(describeRuling(need, need.ruling)))}</strong>
      {isWithdrawn ? (
        <span>{plain(need.withdrawal?.note ?? '')}</span>
      ) : (
        <span>{need.seen ? 'The agent has seen it.' : 'The agent has not seen it yet.'}</span>
      )}
      {need.notWoken && <span>Its client cannot be woken: it hears of this when you next type in its pane.</span>}
    </div>
  );
}

/** Where a need stands. It is green only when it is ruled and there is nothing to warn of. */
export function Standing({ need, now }: { need: NeedView; now: number }): JSX.Element {
  const warnings = warningsOf(need);
  return (
    <>
      {need.status !== 'open' && <Outcome need={need} isSound={warnings.length === 0} />}
      {need.snoozedUntil && <p class="notice">{snoozeWords(need, now)}</p>}
      {warnings.map((warning) => (
        <p key={warning} class="notice danger" role="alert">
          {plain(warning)}
        </p>
      ))}
    </>
  );
}
