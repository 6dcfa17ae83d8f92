import { needSchema } from '../../../schemas/need';
import { assertAskerOrPerson, assertPerson, whyAgentMayNotRule, withAgentNotice } from '../../domain/caller';
import { asNeedsError, NeedsError, Refused } from '../../domain/errors';
import type { RuledMany } from '../../domain/inbox/actions/marked';
import { countOfPersonsRulings, type NeedView, summaryOf, viewOf } from '../../domain/needs/view';
import {
  type Answer,
  assertRulingsReadable,
  checkedNote,
  decisionOf,
  isNewDecision,
  type Said,
} from '../../domain/rulings/decide';
import { MOST_AT_ONCE, whyLeftOut } from '../../domain/rulings/offers';
import { type Decision, keyOf } from '../../domain/rulings/ruling';
import {
  digestOf,
  isWithdrawalInDoubt,
  type NeedWithRulings,
  needStateOf,
  SEEN_WITHDRAWAL,
} from '../../domain/rulings/state';
import { describeRuling } from '../../domain/rulings/wording';
import { whyNotUnderstood } from '../../domain/shape/validate';
import { iso, timeAfter } from '../../domain/time';
import type { Context } from '../context/context';
import { announce, passGate, pinned } from '../events/events';
import { requestWake } from '../sessions/records';
import { eventOf, findNeed, type NeedRef, recordRuling, updateNeed, warningOf, withNeed } from './find';
import { whyPersonOnly } from './plain-diff';
import { whyAgainstPerson } from './repeats';
import { present, presentWord } from './show';
import { changeSinceShown, noteShown } from './shown';

export interface HoldOptions extends Pick<Answer, 'note' | 'digest' | 'ifRulings'> {
  release?: boolean | undefined;
}

export interface Ruled {
  view: NeedView;
  /** False where the same ruling was in force already. */
  changed: boolean;
}

/** The person may rule on whatever they can read. An agent may not where a part of it is unknown or unreadable. */
function assertMayRule(context: Context, { need, unreadableRulings: [unread] }: NeedWithRulings): void {
  const { caller, config } = context;
  if (caller.role !== 'agent') return;
  const hint = 'Leave it to the person.';
  const notAllowed = whyAgentMayNotRule(need, caller, config.agentsMayRule);
  const reason =
    notAllowed ??
    whyNotUnderstood(needSchema, need) ??
    (unread && `${unread} cannot be read`) ??
    whyPersonOnly(context, need);
  if (reason)
    throw new Refused(`You may not rule on ${need.id}: ${reason}.`, notAllowed ? withAgentNotice(hint, caller) : hint);
}

/** An undo or a change replaces the word that the person was shown, and no later one of theirs. */
function assertNoLaterWord(context: Context, found: NeedWithRulings, { ifRulings }: Answer): void {
  if (ifRulings === undefined) return;
  const view = viewOf(found, 'none', context.now());
  if (countOfPersonsRulings(view) === ifRulings) return;
  const last = view.rulings.findLast(({ by, verified }) => by === 'person' && verified);
  const since = view.disputed ? 'you answered differently on two machines' : describeRuling(view, last, 'person');
  throw new Refused(`${view.id} has changed since: ${since}.`, 'Read it again.');
}

function decide(
  context: Context,
  ref: NeedRef,
  given: Answer,
  decisionFor: (found: NeedWithRulings) => Said<Decision>,
): Ruled {
  const { role } = context.caller;
  let answer = given;
  const newsOf = (found: NeedWithRulings): Said<Decision> | undefined => {
    const { id } = found.need;
    assertMayRule(context, found);
    const decision = decisionFor(found);
    // A hold approves nothing, so it may be made on an ask that has changed.
    const change = given.digest === undefined && decision.kind !== 'hold' && changeSinceShown(context, found);
    if (change)
      throw new Refused(`${id} was not ruled on: ${change}.`, `Read it with \`needs show ${id}\`, then rule.`);
    if (!isNewDecision(found, decision, context.caller, answer)) return undefined;
    assertNoLaterWord(context, found, answer);
    const against = role === 'agent' && whyAgainstPerson(context, found.need, keyOf(decision));
    if (against) throw new Refused(`You may not rule so on ${id}: ${against}.`, 'Leave it to the person.');
    return decision;
  };
  passGate(context, 'before:need.rule', () => {
    const found = findNeed(context, ref);
    const news = newsOf(found);
    // The hook approves the ask as it is now, so the ruling is refused if the ask changes meanwhile.
    answer = { ...given, digest: pinned(context, found.need.id, () => digestOf(found.need)) };
    return news && { ...eventOf(found.need, news, role), ...(news.kind === 'release' && { release: true }) };
  });

  const { found, changed } = withNeed(context, ref, (found, { store }) => {
    const news = newsOf(found);
    return { found: news ? recordRuling(context, store, found, news) : found, changed: news !== undefined };
  });
  const view = presentWord(context, found);
  if (view.ruling || given.digest !== undefined) noteShown(context, [view]);
  return { view, changed };
}

export function ruleOnNeed(context: Context, ref: NeedRef, answer: Answer): Ruled {
  if (answer.only) assertPerson(context.caller, 'take part of a diff');
  return decide(context, ref, answer, ({ need }) => decisionOf(need, answer));
}

/** Keeps a need open, so that no default is taken. On a ruled need it is the undo. `release` ends the hold. */
export function holdNeed(context: Context, ref: NeedRef, answer: HoldOptions = {}): Ruled {
  assertPerson(context.caller, answer.release ? 'release a hold' : 'hold a need');
  const decision: Decision = answer.release ? { kind: 'release', warningMs: warningOf(context) } : { kind: 'hold' };
  return decide(context, ref, answer, () => ({ ...decision, note: checkedNote(answer.note) }));
}

interface ListedForRuling {
  need: NeedRef;
  /** The `digest` of the ask that was shown. */
  digest?: string | undefined;
  /** Whether it was held, snoozed or asked back on, as `standingOf` gave that. */
  standing?: string | undefined;
  note?: string | undefined;
}

/**
 * Takes each need's recommendation. A need that fails, or that must be ruled by itself, is left out, and the rest go
 * on.
 */
export function ruleRecommended(context: Context, listed: readonly ListedForRuling[]): RuledMany {
  if (listed.length === 0 || listed.length > MOST_AT_ONCE)
    throw new NeedsError('usage', `${listed.length} needs were given.`, `Give 1 to ${MOST_AT_ONCE} at a time.`);
  for (const note of new Set(listed.map((each) => each.note))) checkedNote(note);
  const result: RuledMany = { ruled: [], leftOut: [] };
  const handled = new Set<string>();
  for (const { need, digest, standing, note } of listed) {
    let named = { id: typeof need === 'string' ? need : need.id, title: '' };
    try {
      const found = findNeed(context, need);
      const view = present(context, found);
      if (handled.has(view.id)) continue;
      handled.add(view.id);
      named = { id: view.id, title: view.title };
      const reason =
        whyLeftOut(view, digest, standing) ?? (digest === undefined ? changeSinceShown(context, found) : undefined);
      if (reason) result.leftOut.push({ ...named, reason });
      else result.ruled.push(ruleOnNeed(context, view, { key: view.recommendation, note, digest: view.digest }).view);
    } catch (error) {
      result.leftOut.push({ ...named, reason: asNeedsError(error).message.replace(/\.$/, '') });
    }
  }
  return result;
}

/** Adds to an open need's thread, as the person or as its asker. It decides nothing. */
export function commentOnNeed(context: Context, ref: NeedRef, given: string): NeedView {
  const { caller } = context;
  const note = typeof given === 'string' ? checkedNote(given, 'comment') : '';
  if (note === '') throw new NeedsError('usage', 'The comment has no text.', 'Write a question, or a reply to one.');
  const commented = withNeed(context, ref, (found, { store }) => {
    const { need } = found;
    assertAskerOrPerson(need, caller, 'comment on');
    const { status } = needStateOf(found);
    if (status !== 'open') {
      const hint =
        caller.role === 'person' && status !== 'withdrawn'
          ? `\`needs hold ${need.id}\` opens it again.`
          : `\`needs show ${need.id}\` shows how it ended.`;
      throw new Refused(`${need.id} is ${status}, and only an open need takes a comment.`, hint);
    }
    const next = recordRuling(context, store, found, { kind: 'comment', note });
    announce(context, 'need.commented', { ...summaryOf(need), by: caller.role });
    if (caller.role === 'person') requestWake(context, [need.pane.sessionId]);
    return next;
  });
  return presentWord(context, commented);
}

export function withdrawNeed(context: Context, ref: NeedRef, options: { note?: string | undefined } = {}): NeedView {
  const { caller } = context;
  const note = checkedNote(options.note);
  if (note) assertPerson(caller, 'withdraw a need with a note');
  const withdrawn = withNeed(context, ref, (found, needReader) => {
    const { need } = found;
    assertAskerOrPerson(need, caller, 'withdraw');
    const { status, inForce, withdrawal } = needStateOf(found);
    if (need.withdrawnAt && status === 'withdrawn') return found;
    if (status !== 'open' && !withdrawal) {
      const message = `${need.id} cannot be withdrawn, as it is settled: ${describeRuling(need, inForce)}.`;
      throw new Refused(message, `The asker acknowledges that with \`needs ack ${need.id}\`.`);
    }
    assertRulingsReadable(found);
    // The person's withdrawal is also a ruling, which is how it and its note reach the asker.
    const needsRuling = caller.role === 'person' && !withdrawal;
    const told = needsRuling ? recordRuling(context, needReader.store, found, { kind: 'withdrawal', note }) : found;
    const closed = updateNeed(context, needReader, told, {
      withdrawnAt: iso(context.now()),
      // While an unverified withdrawal is stored, `withdrawnAt` alone does not count. This shows that the asker withdrew.
      ...(caller.role === 'agent' &&
        isWithdrawalInDoubt(found) && { seenRuling: SEEN_WITHDRAWAL, seenAt: timeAfter(context.now(), [need.seenAt]) }),
    });
    announce(context, 'need.withdrawn', { ...summaryOf(need), by: caller.role });
    return closed;
  });
  return presentWord(context, withdrawn);
}
