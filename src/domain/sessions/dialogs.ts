import type { DialogContent } from '../../../schemas/dialog';
import type { AnsweredCall, Session, Wait } from '../../../schemas/session';
import { fingerprint } from '../hash';
import type { Dialog, ToolCall } from './event';

/** One open dialog of a session, as `status` lists it. */
export interface DialogRow {
  /** Null where the client told us only that there is one. */
  id: string | null;
  type: DialogContent['type'];
  since: string;
  /** A redacted excerpt of what it asks. */
  text: string;
  answerable: boolean;
  /** Why it cannot be answered from the inbox. */
  why: string | null;
}

const NOT_TOLD = 'its client has not said what it asks';

/** Oldest first. The newest is kept apart in `dialog`, which is all that release 1.0 reads. */
export function dialogsOf({ earlierDialogs = [], dialog }: Pick<Session, 'dialog' | 'earlierDialogs'>): Wait[] {
  return dialog ? [...earlierDialogs, dialog] : [];
}

export function withDialogs(session: Session, dialogs: Wait[]): Session {
  const { dialog: _newest, earlierDialogs: _earlier, ...rest } = session;
  return {
    ...rest,
    ...(dialogs.length > 0 && { dialog: dialogs.at(-1) }),
    ...(dialogs.length > 1 && { earlierDialogs: dialogs.slice(0, -1) }),
  };
}

export function isSameCall(open: ToolCall, call: ToolCall): boolean {
  const agrees = (key: 'tool' | 'subject'): boolean => !open[key] || !call[key] || open[key] === call[key];
  return open.subagent === call.subagent && agrees('tool') && agrees('subject');
}

/** A client announces one dialog up to three times. Each waiting hook has a dialog of its own, though. */
export function isSameDialog(open: Wait, dialog: Dialog): boolean {
  return !open.tool || (isSameCall(open, dialog) && open.text === dialog.text && !(open.isHeld && dialog.isHeld));
}

export function picksDigest(picks: readonly string[]): string {
  return fingerprint(picks, 8);
}

/** The tool ran though we denied it, or with other picks than ours: the pane was first, and our answer was ignored. */
export function wasAnsweredInPane({ denied, picks }: AnsweredCall, picked: readonly string[] | undefined): boolean {
  return denied === true || (picks !== undefined && picked !== undefined && picks !== picksDigest(picked));
}

export function dialogRowOf({ id, type, isPlan, since, text, isHeld, whyNotHeld = NOT_TOLD }: Wait): DialogRow {
  const answerable = id !== undefined && isHeld === true;
  return {
    id: id ?? null,
    type: type === 'form' ? 'form' : isPlan ? 'plan' : 'permission',
    since,
    text,
    answerable,
    why: answerable ? null : whyNotHeld,
  };
}
