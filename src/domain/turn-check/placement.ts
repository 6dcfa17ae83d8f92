import type { TurnCheck } from '../../../schemas/config';
import type { Placement, Wait } from '../../../schemas/session';
import type { SubState } from '../../../schemas/substates';
import { fingerprint } from '../hash';
import { redactedEnd } from '../sessions/message';
import { BUILTIN_CANNOT_JUDGE, builtinCanJudge } from '../substates/warnings';
import { findSecret } from '../text/secrets';
import { withoutLogin } from '../text/url-login';
import { millis } from '../time';
import { placeWait } from './builtin/asks';
import { MIN_CONFIDENCE, requestWindowOf, type Verdict } from './verdict';

export interface Question {
  name: 'status' | 'needs';
  instructions: string;
  criteria: Record<string, string>;
}

export interface Choice {
  choice: string;
  confidence: number;
}

/** All that a provider is told about a turn. */
export interface Exchange {
  response: string;
  request: string;
}

/** Fixed text: agents can edit sub-state descriptions, so those must never influence the verdict. */
export const VERDICT_QUESTION: Question = {
  name: 'status',
  instructions: "This is a coding agent's last message of a turn. Where does it leave the work?",
  criteria: {
    needs_input:
      'Something is left with the person: a question, a choice, a review or a step that the agent will not go on without. This outranks working and parked.',
    blocked: 'The agent stopped on a failure that waiting will not mend, such as a missing credential or permission.',
    working:
      'Something runs now that this agent waits on or will act on, such as a build, a deploy or a delegated task.',
    parked: 'Nothing runs now, and the agent will come back later by itself.',
    done: 'The work is complete. So is a handoff to a worker that this agent will not follow, a polite offer of more, and a dev server left running.',
  } satisfies Record<Verdict, string>,
};

export function placingQuestion(states: readonly SubState[]): Question {
  return {
    name: 'needs',
    instructions: 'A coding agent is waiting for the person. What does it need from them?',
    criteria: Object.fromEntries(states.map(({ id, name, description }) => [id, `${name}: ${description}`])),
  };
}

const MOST_CHARACTERS = 12_000;

/** The text to send to a provider, redacted and cut. Undefined if a second scan still finds a secret. */
export function fitToSend({ response, request }: Exchange): Exchange | undefined {
  const sent = { response: redactedEnd(response, MOST_CHARACTERS), request: redactedEnd(request, MOST_CHARACTERS) };
  return findSecret(sent.response) || findSecret(sent.request) ? undefined : sent;
}

export type Placed = Pick<Placement, 'subState' | 'notSorted'>;

export const SECRET_LEFT = 'its text still looks secret after redaction, so it was not sent';

export function isRemote({ provider }: TurnCheck): boolean {
  return provider === 'chat' || provider === 'evaluate';
}

export function basisOf(states: readonly SubState[], { provider, url, model }: TurnCheck): string {
  return fingerprint([
    states.map(({ id, name, description }) => [id, name, description]),
    provider,
    withoutLogin(url),
    model,
  ]);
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
