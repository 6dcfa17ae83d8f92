import * as z from 'zod/mini';
import { filePartSchema } from '../../../schemas/evidence';
import { LIMITS } from '../../../schemas/limits';
import type { Need } from '../../../schemas/need';
import type { Ruler, Ruling } from '../../../schemas/ruling';
import type { Caller } from '../caller';
import { NeedsError, Refused } from '../errors';
import { fingerprint, same } from '../hash';
import { firstIdOf } from '../needs/ids';
import { listOfOptions } from '../needs/option-list';
import { findSecret } from '../text/secrets';
import { HOUR, millis, timeAfter } from '../time';
import { withAgentNotice } from './authority';
import { isAskedBack } from './comments';
import { acceptsDone, DONE } from './offers';
import type { Picked } from './pick';
import { digestOf, type NeedState, type NeedWithRulings, needStateOf, ruledAskOf } from './state';
import { describeDoubted } from './unverified';
import { describeRuling } from './wording';

export type Decision = Pick<
  Ruling,
  'key' | 'note' | 'hold' | 'only' | 'left' | 'withdraws' | 'releases' | 'warningMs' | 'unreached'
>;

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

function keyOf(need: Need, { key = '', done }: Answer): string {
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

export function decisionOf(need: Need, answer: Answer): Decision {
  const decision = { key: keyOf(need, answer), note: checkedNote(answer.note), hold: false };
  if (answer.only) {
    const { partPicked } = require('./pick') as typeof import('./pick');
    return { ...decision, ...partPicked(need, decision.key, answer.only) };
  }
  if (decision.key !== '' || decision.note !== '') return decision;
  const choices = acceptsDone(need) ? '--done' : `a key (${need.options.map(({ key }) => key).join(', ')})`;
  throw new NeedsError('usage', 'The ruling is empty.', `Give ${choices}, or a free-text answer with --note.`);
}

function assertCurrent(need: Need, state: NeedState, shownDigest: string | undefined): void {
  if (state.status === 'withdrawn') {
    throw new Refused(
      `${need.id} was withdrawn at ${state.withdrawal?.at ?? need.withdrawnAt}.`,
      'There is nothing left to decide.',
    );
  }
  if (shownDigest !== undefined && shownDigest !== state.digest) {
    throw new Refused(`${need.id} has changed since it was shown.`, 'Read it again, then rule.');
  }
}

function needsChangeFlag({ status, inForce }: NeedState, decision: Decision, role: Ruler): boolean {
  if (decision.hold || status === 'open') return false;
  if (role !== 'person' || !inForce) return true;
  const confirmsAgent = inForce.by === 'agent' && inForce.key === decision.key && decision.key !== '' && !decision.only;
  return inForce.by !== 'default' && !confirmsAgent;
}

/** False if it repeats the ruling in force. Throws if it may not replace that ruling. */
export function isNewDecision(found: NeedWithRulings, decision: Decision, caller: Caller, answer: Answer): boolean {
  const { role } = caller;
  const { need } = found;
  const state = needStateOf(found);
  const { inForce, doubted } = state;
  assertCurrent(need, state, answer.digest);
  if (decision.releases) {
    if (state.held) return true;
    if (state.release && state.status === 'open') return false;
    throw new Refused(`${need.id} is not held.`, `\`needs show ${need.id}\` says where it stands.`);
  }
  const fields = ['key', 'note', 'hold', 'only'] as const;
  // Said again, it replaces what is unverified.
  if (inForce?.by === role && fields.every((field) => same(inForce[field], decision[field])))
    return role === 'person' && doubted.length > 0;
  if (role === 'agent' && doubted[0])
    throw new Refused(
      `You may not rule on ${need.id}: ${describeDoubted(need, doubted[0])}.`,
      'Leave it to the person.',
    );
  const said = describeRuling(need, inForce ?? null);
  // The person may have ruled on another host while the ask was being amended.
  const onEarlierForm = found.rulings.find(({ by, hold }) => need.amended && by === 'person' && !hold);
  const [lastWord = onEarlierForm] = state.lastWords;
  if (role === 'agent' && lastWord) {
    throw new Refused(
      `${need.id} is settled for agents: ${describeRuling(need, lastWord)}.`,
      withAgentNotice("An agent cannot overrule the person's word.", caller),
    );
  }
  if (role === 'agent' && isAskedBack(found)) {
    throw new Refused(`The person has asked back on ${need.id}.`, withAgentNotice('Leave it to the person.', caller));
  }
  if (!answer.change && needsChangeFlag(state, decision, role)) {
    throw new Refused(`${need.id} is already ruled: ${said}.`, 'To replace that ruling, add --change.');
  }
  return true;
}

export function newRuling(
  { need, rulings, unverified = [] }: NeedWithRulings,
  decision: Decision,
  by: Ruler,
  caller: Caller,
  now: number,
): Ruling {
  const inSight = [...rulings.filter((ruling) => ruling.by === 'person'), ...unverified].map(({ id }) => id);
  const content = {
    need: firstIdOf(need),
    needCreatedAt: need.createdAt,
    digest: digestOf(need),
    ...decision,
    by,
    // An unverified time could be anything, but within an hour it is just another host's clock.
    at: timeAfter(
      now,
      [...rulings, ...unverified.filter(({ at }) => millis(at) < now + HOUR)].map(({ at }) => at),
    ),
    host: caller.host,
    sessionId: by === 'agent' ? caller.sessionId : '',
    ...(by === 'person' && { inSight, ask: ruledAskOf(need) }),
  };
  return { id: `${content.need}-${fingerprint(content, 12)}`, ...content };
}

/** Withdrawing or amending a need would bury a ruling that nobody has been able to read. */
export function assertRulingsReadable({ need, unreadableRulings: [unread] }: NeedWithRulings): void {
  if (!unread) return;
  const message = `${need.id} may be ruled already: ${unread} cannot be read.`;
  throw new NeedsError('fault', message, 'Mend that file, or sync it again.');
}
