import {
  type DialogAnswer,
  type DialogContent,
  type DialogOutcome,
  type DialogRecord,
  dialogSchema,
} from '../../../schemas/dialog';
import { hazardsOf } from '../needs/risk';
import type { DialogRow } from '../sessions/transitions';
import { whyNotUnderstood } from '../shape/validate';
import { wasTaken } from './content';

/** All of a dialog, as `needs show` gives it. */
export type DialogView = DialogContent &
  Omit<DialogRow, 'type' | 'id' | 'text' | 'group'> & {
    id: string;
    host: string;
    sessionId: string;
    /** `sent` is an answer that is on its way to another host. */
    status: 'open' | 'sent' | 'answered' | 'closed';
    outcome: DialogOutcome | null;
    /** What allowing it would destroy, by the same rules as for a need. */
    destructive: string | null;
    /** An answer from this host came after another, which decided otherwise. */
    overtaken?: true;
    /** The standing rules that would answer it. Present on an open dialog to which rules apply. */
    suggestions?: string[];
    /** Its text is the exact one, with no mask. */
    revealed?: true;
  };

export function destructionIn({ command, files = [], plan, details = [], cwd }: DialogContent): string | null {
  const values = details.filter(({ name }) => name !== 'description').map(({ value }) => value);
  const note = [command, plan, ...values].join('\n');
  const { destroys } = hazardsOf({ kind: 'choice', title: '', why: '', note, options: [], files, projectRoot: cwd });
  return destroys?.replace(/^the note/, 'it') ?? null;
}

/** An answer that this host has given, and that the record may lack. One that is no longer fresh will not count. */
export interface Sent {
  answer: DialogAnswer;
  isFresh: boolean;
}

const WHY_NOT = {
  sent: 'your answer is on its way to its host',
  answered: 'it was answered from the inbox',
  rule: 'a rule of yours has allowed it',
  closed: 'it was answered in its pane, or has ended',
};

/** `open` is the dialog as its session shows it, where it still does. */
export function dialogViewOf(record: DialogRecord, open: DialogRow | undefined, sent?: Sent): DialogView {
  const { id, host, sessionId, since, content } = record;
  const isOpen = open !== undefined && !record.outcome;
  const status = isOpen ? (sent?.isFresh ? 'sent' : 'open') : wasTaken(record.outcome) ? 'answered' : 'closed';
  const taken = status === 'answered' ? record.outcome?.answer?.decision : undefined;
  const overtaken =
    sent && taken && taken !== sent.answer.decision
      ? `your ${sent.answer.decision} came too late: an earlier ${taken} had reached it`
      : undefined;
  const why =
    whyNotUnderstood(dialogSchema, record) ??
    overtaken ??
    (status === 'open' ? (open?.why ?? null) : WHY_NOT[record.outcome?.by === 'rule' ? 'rule' : status]);
  const outcome = record.outcome ? { ...(sent && { answer: sent.answer }), ...record.outcome } : null;
  return {
    ...content,
    id,
    host,
    sessionId,
    since,
    status,
    outcome,
    answerable: why === null,
    why,
    ...(overtaken && { overtaken: true }),
    destructive: destructionIn(content),
  };
}
