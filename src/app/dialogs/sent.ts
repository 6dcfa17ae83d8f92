import type { DialogAnswer } from '../../../schemas/dialog';
import { orNothing } from '../../domain/errors';
import { seal, unseal } from '../../system/keys';
import type { Context } from '../context/context';
import { sealingKeyOf } from '../trust/keys';
import { assertTrustedBy, isFresh, isNewest, sendSigned, sentAbout, takeSigned } from '../trust/signed';

// Answers between hosts. Of several to one dialog the newest counts, and an empty one takes the earlier ones back.

type Body = (DialogAnswer & { sealed?: string }) | null;

/** An answer to a dialog with a mask may repeat what is masked, so only its decision lies in the store in the clear. */
export function sendAnswer(
  context: Context,
  dialog: { id: string; host: string; masked?: boolean | undefined },
  answer: DialogAnswer,
): void {
  const { id, host, masked } = dialog;
  assertTrustedBy(context, host);
  const sealed = masked && seal(sealingKeyOf(context, host, false), JSON.stringify(answer));
  sendSigned(context, host, id, JSON.stringify(sealed ? { decision: answer.decision, note: '', sealed } : answer));
}

/** This host's last answer to a dialog of another, unless it is too old to count. */
export function sentAnswer(
  context: Context,
  dialog: { id: string; host: string },
  isOpen: boolean,
): { answer: DialogAnswer; isFresh: boolean } | undefined {
  const sent = sentAbout(context, dialog.id);
  const last = sent.findLast(({ body }) => body !== 'null');
  if (!last) return undefined;
  const isLatest = last === sent.at(-1);
  // The other host's clock may be behind. It must not take an answer that the person now sees as expired.
  if (isOpen && isLatest && !isFresh(last, context.now()))
    orNothing(() => sendSigned(context, dialog.host, dialog.id, 'null'));
  const { sealed: _sealed, ...answer }: NonNullable<Body> = JSON.parse(last.body);
  return { answer, isFresh: isLatest && isFresh(last, context.now()) };
}

/** The answer that a trusted host has sent for a dialog of this one. It can be taken only once. */
export function takeAnswer(context: Context, dialogId: string): { answer: DialogAnswer; from: string } | undefined {
  const signed = takeSigned(context, dialogId).at(-1);
  const body: Body =
    signed && isFresh(signed, context.now()) && isNewest(context, signed) ? JSON.parse(signed.body) : null;
  if (!signed || !body) return undefined;
  return { answer: body.sealed ? JSON.parse(unseal(context.env, body.sealed) ?? '') : body, from: signed.from };
}
