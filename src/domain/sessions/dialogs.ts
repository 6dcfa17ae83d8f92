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
  /** The start of what it asks, masked. With an id, it comes from the dialog's own record. */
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
  const isSameSubject = agrees('subject') || open.subject === call.keyedSubject;
  return open.subagent === call.subagent && agrees('tool') && isSameSubject;
}

/**
 * With a masked text and a plain digest of the exact one, a reader of the store could guess what is masked. So the
 * digests of a masked dialog are keyed, and start with this.
 */
export const KEYED = 'keyed-';

/** A client announces one dialog up to three times. Each waiting hook has a dialog of its own, though. */
export function isSameDialog(open: Wait, dialog: Dialog): boolean {
  return !open.tool || (isSameCall(open, dialog) && open.text === dialog.text && !(open.isHeld && dialog.isHeld));
}

export function picksDigest(picks: readonly string[]): string {
  return fingerprint(picks, 8);
}

/** The tool ran though we denied it, or with other picks than ours: the pane was first, and our answer was ignored. */
export function wasAnsweredInPane({ denied, picks }: AnsweredCall, ranWith: string | undefined): boolean {
  return denied === true || (picks !== undefined && ranWith !== undefined && picks !== ranWith);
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
