import type { SubState } from '../../../schemas/substates';
import { redactedEnd } from '../sessions/message';
import { findSecret } from '../text/secrets';
import type { Verdict } from './verdict';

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

const VERDICT_CRITERIA: Record<Verdict, string> = {
  needs_input:
    'Something is left with the person: a question, a choice, a review or a step that the agent will not go on without. This outranks working and parked.',
  blocked: 'The agent stopped on a failure that waiting will not mend, such as a missing credential or permission.',
  working: 'Something runs now that this agent waits on or will act on, such as a build, a deploy or a delegated task.',
  parked: 'Nothing runs now, and the agent will come back later by itself.',
  done: 'The work is complete. So is a handoff to a worker that this agent will not follow, a polite offer of more, and a dev server left running.',
};

/** Fixed text: agents can edit sub-state descriptions, so those must never influence the verdict. */
export const VERDICT_QUESTION: Question = {
  name: 'status',
  instructions: "This is a coding agent's last message of a turn. Where does it leave the work?",
  criteria: VERDICT_CRITERIA,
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
