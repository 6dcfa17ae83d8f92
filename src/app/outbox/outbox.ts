import { LIMITS } from '../../../schemas/limits';
import { WAKE_PREFIX } from '../../domain/sessions/message';
import { withLock } from '../../store/files/write';
import { claimOnce } from '../../system/state/folder';
import type { Context } from '../context/context';

// All that goes to a session has one life. It is pending until a carrier claims it, and confirmed once the carrier has
// told it. If the carrier fails, it is put back. A kind of message (kinds.ts) says where each of those steps is
// recorded, and a carrier (carriers.ts, and the event hook) only passes text to the client.

export interface Message {
  id: string;
}

/**
 * How hard to look for messages. A hook's `quick` look comes between two tool calls, and goes by what was noted earlier.
 * A `repeated` look also takes in what other hosts have sent. A `full` one trusts no earlier look.
 */
export type Look = 'quick' | 'repeated' | 'full';

/** When a carrier would tell a message. It is asked only where one is pending. */
export interface Moment {
  /** The carrier may give the session its next turn. */
  mayStartTurn(): boolean;
  /** A turn is running or beginning, so the message would start none. */
  isInTurn(): boolean;
}

export const WHILE_IDLE: Moment = { mayStartTurn: () => true, isInTurn: () => false };

/** The part of a kind that every hook loads. It must cost next to nothing where no message is pending. */
export interface MessageKind<M extends Message = Message> {
  /** It is the person's own proven words, so it may reach the model as the user's message. */
  isPersonsWords: boolean;
  /** It was written for one turn, so it is checked against the session's last turn, and is given up if the session ends. */
  isTiedToTurn: boolean;
  /** Oldest first. */
  pending(context: Context, sessionId: string, look: Look): M[];
  /** Without it, any moment will do. */
  fits?(message: M, moment: Moment, now: number): boolean;
  steps(): Steps<M>;
}

/** The part of a kind that is loaded once a message is pending. */
export interface Steps<M extends Message = Message> {
  /** The message as a hook tells it, saying whose it is. It must fit in a hook's output. */
  textOf(message: M): string;
  /** The message as the user would type it, where that differs. */
  wordsOf?(message: M): string;
  /** The same, where it counts as the person's next prompt. */
  promptOf?(message: M): string | undefined;
  /** Short notices of ours that start a turn, and say where to read the messages. One is sent for each key. */
  wakesFor(context: Context, sessionId: string, messages: M[]): { key: string; notice: string }[];
  /** Checks it once more, just before it goes. A message that can never go is taken out of the outbox here. */
  isStillDue(context: Context, message: M): boolean;
  /**
   * How one carrier alone gets a message: by the lock on this folder of the store, or by a step that only one process
   * can take. A lock ends with its process, so a killed carrier's message is told again. A step lasts, so the message is
   * never told twice, and can be claimed for a plugin. The person's words must be claimed by a step.
   */
  claim: { lock: string } | { take(context: Context, message: M): boolean };
  confirm(context: Context, message: M): void;
  /** Makes a claimed message pending again. `failure` is to be shown to the person. */
  putBack?(context: Context, message: M, failure?: string): void;
  /** The message is never tried again. */
  giveUp?(context: Context, message: M, failure: string): void;
  /** A message that another process has claimed for a plugin. */
  claimed?(context: Context, id: string): M | undefined;
  /** Upkeep for all sessions. It gives those for which a message is due. */
  sweep?(context: Context): string[];
}

/** The messages of one kind for one session. A carrier takes one batch at a time. */
export interface Batch {
  kind: MessageKind;
  sessionId: string;
  messages: Message[];
}

/** Cuts a long text, and names the command that prints all of it. */
export function cutForHook(text: string, most: number, command: string): string {
  return text.length <= most ? text : `${text.slice(0, most)}… (cut; \`needs ${command}\` has all of it)`;
}

export function stillDue(context: Context, { kind, messages }: Batch): Message[] {
  return messages.filter((message) => kind.steps().isStillDue(context, message));
}

/** Claims messages in their order, for as long as their text fits in `most` characters. The rest stay pending. */
export function claimFrom(context: Context, { kind, messages }: Batch, most = Number.POSITIVE_INFINITY): Message[] {
  const { textOf, isStillDue, claim } = kind.steps();
  const claimed: Message[] = [];
  let room = most;
  for (const message of messages) {
    const size = textOf(message).length + 1;
    if (!isStillDue(context, message)) continue;
    if (size > room) break;
    if ('take' in claim && !claim.take(context, message)) continue;
    claimed.push(message);
    room -= size;
  }
  return claimed;
}

/** Hands texts to the agent. They count as told once it has returned. */
export type Tell = (texts: string[]) => void;

/** Claims, tells and confirms as much as fits in a hook's output. It gives what was told. */
export function tellInHook(context: Context, batch: Batch, tell: Tell): Message[] {
  const steps = batch.kind.steps();
  const carry = (context: Context): Message[] => {
    const claimed = claimFrom(context, batch, LIMITS.hookCharacters);
    try {
      if (claimed.length > 0) tell(claimed.map(steps.textOf));
    } catch (error) {
      for (const message of claimed) steps.putBack?.(context, message);
      throw error;
    }
    for (const message of claimed) steps.confirm(context, message);
    return claimed;
  };
  if ('take' in steps.claim) return carry(context);
  return withLock(context.store, steps.claim.lock, (store) => carry({ ...context, store }));
}

/**
 * Sends one wake for a batch, and gives false where that was done before. A wake says only where to look, and so claims
 * and confirms nothing: a client passes it on either as the user's words, or as a notice that approves nothing.
 */
export function wakeOnce(context: Context, batch: Batch, send: (notice: string) => void): boolean {
  const due = stillDue(context, batch);
  for (const { key, notice } of due.length > 0 ? batch.kind.steps().wakesFor(context, batch.sessionId, due) : []) {
    const release = claimOnce(context.env, 'woken', key);
    if (!release) continue;
    try {
      send(WAKE_PREFIX + notice);
      return true;
    } catch (error) {
      release();
      throw error;
    }
  }
  return false;
}
