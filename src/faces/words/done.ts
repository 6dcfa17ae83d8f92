import type { NeedView } from '../../domain/needs/view';
import type { ReplyRow } from '../../domain/sessions/replies';

// What the inbox and the page say once the person has acted.

export const HELD = 'Held: it stays open until you rule, and takes no default.';
export const UNDONE = 'Undone. It is open again, and held: it takes no default.';

/** `label` is that of the chosen option. An answer in words has none. */
export function ruledWords({ title, ruling }: NeedView, label: string | undefined): string {
  const how = `${ruling?.only ? ' in part' : ''}${ruling?.note ? ' with your note' : ''}`;
  return `${label ? `Ruled “${label}”${how}` : 'Answered in words'}: ${title}`;
}

export function askedBackWords({ title }: NeedView): string {
  return `Asked back. It stays open, and takes no default: ${title}`;
}

export function tookRecommendationWords(ruled: number, marked: number): string {
  return `Took the recommendation on ${ruled} of ${marked}.`;
}

export function undoneWords(undone: number, ruled: number): string {
  return `Undone ${undone} of ${ruled}. Each is open again, and held: it takes no default.`;
}

export function clearedWords({ status, host }: ReplyRow): string {
  if (status === 'delivered') return 'Too late: the reply was delivered. Send another to correct it.';
  return status === 'cleared'
    ? 'The reply is cleared.'
    : `The reply is taken back, unless ${host} has delivered it already.`;
}

/** What has become of a reply that is still listed. */
export function fateOfReply({ status, why, heldBack, host }: ReplyRow): string {
  if (status === 'clearing') return `Taken back, unless ${host} has delivered it already.`;
  if (!why) return 'Your reply is on its way.';
  return `${heldBack ? 'Held back' : status === 'delivered' ? 'Delivered' : 'Undelivered'}: ${why}.`;
}
