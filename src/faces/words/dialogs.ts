import type { DialogContent } from '../../../schemas/dialog';
import { describeAnswer } from '../../domain/dialogs/answer';
import type { DialogView } from '../../domain/dialogs/view';
import type { DialogRow } from '../../domain/sessions/dialogs';
import { sentence } from '../../domain/text/words';

export const TOO_LARGE = 'It is too large to be shown whole, so it can be allowed only in its pane.';

export function dialogTitle({ type, tool }: Pick<DialogContent, 'type' | 'tool'>): string {
  return { permission: `Allow ${tool || 'a tool'}?`, form: 'The agent asks', plan: 'Approve the plan?' }[type] ?? type;
}

/** The first line of what it asks. */
export function dialogGist({ text }: Pick<DialogRow, 'text'>): string {
  return text.trim().split('\n', 1)[0] ?? '';
}

export function notAnswerableWords(why: string): string {
  return sentence(`It cannot be answered from here: ${why}`);
}

/** For an answer that is on its way to the dialog's host. */
export function sentWords({ host }: DialogView): string {
  return `It counts once it reaches ${host}, unless the pane is first.`;
}

/** What has become of it, or why it cannot be answered. Empty while it can be. */
export function dialogStateWords({ outcome, why, status, type }: DialogView): string {
  const answer = outcome?.answer && describeAnswer({ type }, outcome.answer);
  if (answer && outcome.by === 'inbox') return sentence(`It was ${answer}`);
  if (answer && outcome.by === 'pane') return `Its pane was first, so your answer (${answer}) had no effect.`;
  if (!why) return '';
  return status === 'open' ? notAnswerableWords(why) : sentence(why);
}

/** Enough of the id's end to tell it from the others in a store. */
export function shortDialogId(id: string): string {
  return id.slice(-6);
}

/** The commands that read and answer a dialog, or why it must be answered in its pane. */
export function howToAnswer({ id, type, answerable, why }: DialogRow): string {
  if (id === null || !answerable) return `in pane: ${why}`;
  const short = shortDialogId(id);
  return `needs show ${short}, then needs answer ${short} ${type === 'form' ? '--pick TEXT' : 'allow|deny'}`;
}

export function awayWords(isAway: boolean): string {
  return isAway
    ? "You are away: a background subagent's dialog waits in the inbox, and is hidden from its pane meanwhile."
    : 'You are not away: every dialog shows in its pane.';
}
