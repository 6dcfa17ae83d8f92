import type { AgentState, AnsweredCall, Wait } from '../../../schemas/session';

/** `keyedSubject` is added to an event whose session has a masked dialog, and is never stored. */
export type ToolCall = Pick<Wait, 'tool' | 'subject' | 'subagent'> & { keyedSubject?: string | undefined };
export type Dialog = Pick<Wait, 'type' | 'text' | 'options' | 'id' | 'isPlan' | 'isHeld' | 'whyNotHeld' | 'isHidden'> &
  ToolCall;

export interface TurnEnd {
  text: string;
  /** The last message could not be found, so the turn may have ended on a question. */
  isTextMissing?: boolean;
  /** What runs in the background; undefined where the client does not say. */
  tasks: { command?: string; description?: string }[] | undefined;
  hasCrons: boolean;
}

/** What a hook event means, whichever client sent it. */
export type SessionEvent =
  | { type: 'none' }
  | { type: 'start'; followsClear: boolean }
  /** `statusFile` is for a client whose events alone name the file that holds its live status. */
  | { type: 'prompt'; text: string; isFromPerson: boolean; statusFile?: string }
  | { type: 'dialog'; dialog: Dialog }
  /** From the process that holds a dialog: it has ended, or it stays open with nobody waiting for an answer. */
  | { type: 'dialog-closed'; id: string; answered?: Pick<AnsweredCall, 'denied' | 'picks'> }
  | { type: 'dialog-released'; id: string; why: string }
  | { type: 'notice-answered' }
  | { type: 'tool-start'; call: ToolCall }
  /** `picked` has a form's answer to each question. With no tool named, all calls of that agent have ended. */
  | { type: 'tool-end'; call: ToolCall; picked?: string[] | undefined }
  | { type: 'subagent-end'; subagent: string }
  | { type: 'turn-end'; turn: TurnEnd }
  | { type: 'report'; state: AgentState; text: string }
  | { type: 'end'; isReplaced: boolean };
