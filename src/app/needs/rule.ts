import type { Need } from '../../../schemas/need';
import type { NeedView } from '../../domain/needs/view';
import { assertMayRule, assertPerson } from '../../domain/rulings/authority';
import { type Answer, checkedNote, type Decision, decisionOf, isNewDecision } from '../../domain/rulings/decide';
import { partIn } from '../../domain/rulings/part';
import { digestOf, type NeedWithRulings } from '../../domain/rulings/state';
import type { Context } from '../context/context';
import { passGate, pinned } from '../events/announce';
import { findNeed, type NeedRef, withNeed } from './find';
import { assertAgentMayRuleOnDiff, assertAgentSeesAll } from './person-only';
import { recordRuling, warningOf } from './record-ruling';
import { assertAgentAgrees } from './repeats';
import { presentWord } from './show';
import { assertAsShown, noteShown } from './shown';
import { summaryOf } from './summary';

export type HoldOptions = Pick<Answer, 'note' | 'digest'> & { release?: boolean | undefined };

export interface Ruled {
  view: NeedView;
  /** False where the same ruling was in force already. */
  changed: boolean;
}

function decide(context: Context, ref: NeedRef, given: Answer, decisionFor: (need: Need) => Decision): Ruled {
  const { role } = context.caller;
  let answer = given;
  const newsOf = (found: NeedWithRulings): Decision | undefined => {
    assertMayRule(found.need, context.caller, context.config.agentsMayRule);
    assertAgentSeesAll(context, found);
    assertAgentMayRuleOnDiff(context, found.need);
    const decision = decisionFor(found.need);
    // A hold approves nothing, so it may be made on an ask that has changed.
    if (given.digest === undefined && (!decision.hold || decision.releases)) assertAsShown(context, found);
    if (!isNewDecision(found, decision, context.caller, answer)) return undefined;
    assertAgentAgrees(context, found.need, decision.key);
    return decision;
  };
  passGate(context, 'before:need.rule', () => {
    const found = findNeed(context, ref);
    const news = newsOf(found);
    // The hook approves the ask as it is now, so the ruling is refused if the ask changes meanwhile.
    answer = { ...given, digest: pinned(context, found.need.id, () => digestOf(found.need)) };
    const release = news?.releases && { release: true };
    return news && { ...summaryOf(found.need), key: news.key, hold: news.hold, by: role, ...partIn(news), ...release };
  });
  // An agent's ruling must agree with all that the person has said, so for an agent the folders are listed.
  const { found, changed } = withNeed(context, ref, (found, { store }) => {
    const news = newsOf(found);
    return { found: news ? recordRuling(context, store, found, news, role) : found, changed: news !== undefined };
  });
  const view = presentWord(context, found);
  if (view.ruling || given.digest !== undefined) noteShown(context, [view]);
  return { view, changed };
}

export function ruleOnNeed(context: Context, ref: NeedRef, answer: Answer): Ruled {
  if (answer.only) assertPerson(context.caller, 'take part of a diff');
  return decide(context, ref, answer, (need) => decisionOf(need, answer));
}

/** Keeps a need open, so that no default is taken. On a ruled need it is the undo. `release` ends the hold. */
export function holdNeed(context: Context, ref: NeedRef, answer: HoldOptions = {}): Ruled {
  assertPerson(context.caller, answer.release ? 'release a hold' : 'hold a need');
  const release = answer.release && { releases: true, warningMs: warningOf(context) };
  return decide(context, ref, answer, () => ({ key: '', note: checkedNote(answer.note), hold: true, ...release }));
}
