import * as z from 'zod/mini';
import { filePartSchema } from '../../../schemas/evidence';
import { LIMITS } from '../../../schemas/limits';
import type { Need } from '../../../schemas/need';
import type { Ruler } from '../../../schemas/ruling';
import { type Caller, withAgentNotice } from '../caller';
import { NeedsError, Refused } from '../errors';
import { firstIdOf } from '../needs/ids';
import { listOfOptions } from '../needs/rules';
import { findSecret } from '../text/secrets';
import { HOUR, millis, timeAfter } from '../time';
import { commentsOn, isAskedBack } from './news';
import { acceptsDone, DONE } from './offers';
import type { Picked } from './pick';
import {
  type Act,
  type Decision,
  isOutcome,
  isRemark,
  isSameDecision,
  type NewRuling,
  type Outcome,
  type Ruling,
} from './ruling';
import { describeDoubted, digestOf, type NeedState, type NeedWithRulings, needStateOf, ruledAskOf } from './state';
import { describeRuling } from './wording';

/** An act with its note. */
export type Said<Kind = Act> = Kind & { note: string };

/** The fields of a ruling as it is given, in any face. In a function, they are built only where input is checked. */
export function answerFields() {
  return {
    note: z.optional(z.string()),
    /** The `digest` of the ask that was shown. The ruling is refused if the ask has changed since. */
    digest: z.optional(z.string()),
    key: z.optional(z.string()),
    /** Answers a credential need: the step is taken. */
    done: z.optional(z.boolean()),
    /** Allows a ruling that differs from the one in force. */
    change: z.optional(z.boolean()),
    /** How many of its `rulings` were the person's when it was shown. It is refused if they have acted on it since. */
    ifRulings: z.optional(z.number()),
    /** Takes only these files or hunks of the diff. */
    only: z.optional(z.array(z.union([z.string(), filePartSchema])) as z.ZodMiniType<readonly Picked[]>),
  };
}

export type Answer = z.infer<z.ZodMiniObject<ReturnType<typeof answerFields>>>;

export function checkedNote(note = '', name = 'note'): string {
  if (Buffer.byteLength(note) > LIMITS.noteBytes) {
    throw new NeedsError('usage', `The ${name} is over the limit of 16 KiB.`, 'Shorten it, or point to a file.');
  }
  const secret = findSecret(note);
  if (secret) {
    const hint = 'Rulings and comments get synced. Put the secret where the agent can use it, and say where.';
    throw new Refused(`The ${name} holds what looks like ${secret.what}.`, hint);
  }
  return note.trim() === '' ? '' : note;
}

function checkedKey(need: Need, { key = '', done }: Answer): string {
  const keys = need.options.map((option) => option.key);
  const valid = acceptsDone(need) && !keys.includes(DONE) ? [...keys, DONE] : keys;
  if (done && (!acceptsDone(need) || key !== '')) {
    throw new NeedsError('usage', '--done answers a credential need, and takes no key.', `Keys: ${valid.join(', ')}.`);
  }
  if (done) return DONE;
  const found = valid.find((candidate) => candidate.toLowerCase() === key.toLowerCase());
  if (found !== undefined || key === '') return found ?? '';
  const offered = valid === keys ? need.options : [...need.options, { key: DONE, label: 'the step is taken' }];
  const hint = `Choose from ${listOfOptions(offered)}, or answer in your own words with --note.`;
  throw new NeedsError('usage', `"${key}" is not an option of ${need.id}. Its keys are ${valid.join(', ')}.`, hint);
}

export function decisionOf(need: Need, answer: Answer): Said<Outcome> {
  const [key, note] = [checkedKey(need, answer), checkedNote(answer.note)];
  if (answer.only) {
    const { partPicked } = require('./pick') as typeof import('./pick');
    return { ...partPicked(need, key, answer.only), note };
  }
  if (key !== '' || note !== '') return { kind: 'answer', key, note };
  const choices = acceptsDone(need) ? '--done' : `a key (${need.options.map(({ key }) => key).join(', ')})`;
  throw new NeedsError('usage', 'The ruling is empty.', `Give ${choices}, or a free-text answer with --note.`);
}

/** The person may overrule a default, or confirm an agent's choice, without `--change`. */
function needsChangeFlag({ status, outcome }: NeedState, decision: Decision, role: Ruler): boolean {
  if (!isOutcome(decision) || status === 'open') return false;
  if (role !== 'person' || !outcome) return true;
  const confirmsAgent = outcome.by === 'agent' && decision.key !== '' && isSameDecision(outcome, decision);
  return outcome.by !== 'default' && !confirmsAgent;
}

function assertAgentMayDecide(found: NeedWithRulings, { doubted, lastWords }: NeedState, caller: Caller): void {
  const { need, rulings } = found;
  const leave = 'Leave it to the person.';
  if (doubted[0]) throw new Refused(`You may not rule on ${need.id}: ${describeDoubted(need, doubted[0])}.`, leave);
  // The person may have ruled on another host while the ask was being amended.
  const onEarlierForm = rulings.find((ruling) => need.amended && ruling.by === 'person' && isOutcome(ruling));
  const [lastWord = onEarlierForm] = lastWords;
  if (lastWord) {
    const hint = withAgentNotice("An agent cannot overrule the person's word.", caller);
    throw new Refused(`${need.id} is settled for agents: ${describeRuling(need, lastWord)}.`, hint);
  }
  if (isAskedBack(found)) throw new Refused(`The person has asked back on ${need.id}.`, withAgentNotice(leave, caller));
}

/** False if it repeats the ruling in force. Throws if it may not replace that ruling. */
export function isNewDecision(
  found: NeedWithRulings,
  decision: Said<Decision>,
  caller: Caller,
  answer: Answer,
): boolean {
  const { role } = caller;
  const { need } = found;
  const state = needStateOf(found);
  const { inForce } = state;
  if (state.status === 'withdrawn') {
    const at = state.withdrawal?.at ?? need.withdrawnAt;
    throw new Refused(`${need.id} was withdrawn at ${at}.`, 'There is nothing left to decide.');
  }
  if ((answer.digest ?? state.digest) !== state.digest)
    throw new Refused(`${need.id} has changed since it was shown.`, 'Read it again, then rule.');
  if (decision.kind === 'release') {
    if (state.held) return true;
    if (state.release && state.status === 'open') return false;
    throw new Refused(`${need.id} is not held.`, `\`needs show ${need.id}\` says where it stands.`);
  }
  // A repeat is written only where it has unverified rulings to replace.
  if (inForce?.by === role && isSameDecision(inForce, decision) && inForce.note === decision.note)
    return role === 'person' && state.doubted.length > 0;
  if (role === 'agent') assertAgentMayDecide(found, state, caller);
  if (answer.change || !needsChangeFlag(state, decision, role)) return true;
  throw new Refused(
    `${need.id} is already ruled: ${describeRuling(need, inForce, role)}.`,
    'To replace that ruling, add --change.',
  );
}

/** The ids that the person's act records as `inSight`. */
function inSightOf(found: NeedWithRulings, act: Act): string[] | undefined {
  const { rulings, unverified = [] } = found;
  const ids = (seen: Ruling[]): string[] => seen.map(({ id }) => id);
  if (!isRemark(act)) return ids([...rulings.filter(({ by }) => by === 'person'), ...unverified]);
  // A remark replaces only the unverified ones of its own kind.
  const replaced = ids(unverified.filter(({ kind }) => kind === act.kind));
  if (act.kind === 'comment') return replaced.length > 0 ? replaced : undefined;
  // A need that is put off comes back at the first ruling or reply that is not listed here.
  return [...ids(rulings), ...ids(commentsOn(found)), ...replaced];
}

export function newRuling(found: NeedWithRulings, said: Said, by: Ruler, caller: Caller, now: number): NewRuling {
  const { need, rulings, remarks = [], unverified = [] } = found;
  // The time of an unverified ruling could be anything. Up to an hour ahead, it is taken for another host's clock.
  const earlier = isRemark(said) ? remarks : [...rulings, ...unverified.filter(({ at }) => millis(at) < now + HOUR)];
  const recordsAsk = said.kind === 'comment' || !isRemark(said);
  return {
    need: firstIdOf(need),
    needCreatedAt: need.createdAt,
    digest: digestOf(need),
    ...said,
    by,
    at: timeAfter(
      now,
      earlier.map(({ at }) => at),
    ),
    host: caller.host,
    sessionId: by === 'agent' ? caller.sessionId : '',
    ...(by === 'person' && { inSight: inSightOf(found, said), ask: recordsAsk ? ruledAskOf(need) : undefined }),
  };
}

/** An unreadable ruling may be the person's. Withdrawing or amending the need would make it count for nothing. */
export function assertRulingsReadable({ need, unreadableRulings: [unread] }: NeedWithRulings): void {
  if (!unread) return;
  const message = `${need.id} may be ruled already: ${unread} cannot be read.`;
  throw new NeedsError('fault', message, 'Mend that file, or sync it again.');
}
