import type { AgentState, Wait } from '../../../schemas/session';

export type ToolCall = Pick<Wait, 'tool' | 'subject' | 'subagent'>;
export type Dialog = Pick<Wait, 'type' | 'text' | 'options'> & ToolCall;

export interface TurnEnd {
  text: string;
  /** What runs in the background; undefined where the client does not say. */
  tasks: { command?: string; description?: string }[] | undefined;
  hasCrons: boolean;
}

/** What a hook event means, whichever client sent it. */
export type SessionEvent =
  | { type: 'none' }
  | { type: 'start'; followsClear: boolean }
  | { type: 'prompt'; text: string; isFromPerson: boolean }
  | { type: 'dialog'; dialog: Dialog }
  | { type: 'notice-answered' }
  | { type: 'tool-start'; call: ToolCall }
  | { type: 'tool-end'; call: ToolCall }
  | { type: 'subagent-end'; subagent: string }
  | { type: 'turn-end'; turn: TurnEnd }
  | { type: 'report'; state: AgentState; text: string }
  | { type: 'end'; isReplaced: boolean };
