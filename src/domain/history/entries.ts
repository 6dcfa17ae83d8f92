import type { Application } from '../../../schemas/application';
import type { DialogContent, DialogRecord } from '../../../schemas/dialog';
import type { Ruler } from '../../../schemas/ruling';
import { describeAnswer } from '../dialogs/answer';
import { subjectOf, wasTaken } from '../dialogs/content';
import { covers } from '../evidence/stored';
import { closedAtOf, type NeedRow, type RulingView } from '../needs/view';
import { projectOf } from '../projects';
import { seenRulings } from '../rulings/news';
import { type NeedWithRulings, needStateOf } from '../rulings/state';
import type { ReplyRow } from '../sessions/replies';
import { rowOf } from '../text/visible';
import { iso, millis } from '../time';
import { textOfReply } from '../words/sessions';

const NEED_ENDS = ['ruled', 'defaulted', 'withdrawn'] as const;
const REPLY_ENDS = ['queued', 'delivered', 'undelivered', 'clearing', 'cleared'] as const;
/** A dialog is `closed` where its pane was answered before the answer from the inbox arrived. */
const DIALOG_ENDS = ['answered', 'closed'] as const;
export const ENTRY_STATUSES = [...NEED_ENDS, ...DIALOG_ENDS, ...REPLY_ENDS] as const;

/** One closed need, answered dialog or reply. */
export interface HistoryEntry {
  id: string;
  type: 'need' | 'dialog' | 'reply';
  /** When it was closed, answered or written. */
  at: string;
  title: string;
  status: (typeof ENTRY_STATUSES)[number];
  project: string | null;
  host: string;
  /** The option's label, or the answer to a dialog. Empty where nothing was picked. */
  chosen: string;
  /** Null where another tool ruled, and kept that to itself. */
  by: Ruler | 'rule' | null;
  /** The words of each rule that answered it. */
  rules?: string[];
  note: string;
  /** Whether it has reached the agent. */
  seen: boolean;
  /** Present for a need. */
  ruling?: RulingView | null;
  /** Present for a need with a diff: when `apply` put that in the files, or null. */
  appliedAt?: string | null;
  /** Present where the files have a diff, or a part of one, that the ruling in force does not choose. */
  leftInFiles?: true;
  /** Present on a default that the person had not looked at. */
  isNewDefault?: true;
}

export function entryOfNeed(found: NeedWithRulings, row: NeedRow): HistoryEntry {
  const { id, title, pane, options, seen } = row;
  const isWithdrawn = row.status === 'withdrawn';
  const ruling = isWithdrawn ? null : row.ruling;
  const word = ruling ?? needStateOf(found).withdrawal;
  return {
    id,
    type: 'need',
    at: closedAtOf(row),
    title,
    status: NEED_ENDS.find((end) => end === row.status) ?? 'ruled',
    project: projectOf(row),
    host: pane.host,
    chosen: options.find(({ key }) => key === ruling?.key)?.label ?? ruling?.key ?? '',
    by: word?.by ?? (isWithdrawn ? 'agent' : null),
    note: word?.note ?? '',
    seen: isWithdrawn ? !word || seenRulings(found).some(({ kind }) => kind === 'withdrawal') : seen,
    ruling,
  };
}

export function textsOfDialog({
  tool,
  cwd,
  command,
  plan,
  files,
  questions,
  details,
  ...mcp
}: DialogContent): string[] {
  return [
    ...[tool, cwd, command ?? '', plan ?? ''],
    ...[mcp.server, mcp.message, mcp.url].filter((text) => text !== undefined),
    ...(files ?? []).flatMap(({ path, diff }) => [path, diff]),
    ...(questions ?? []).map(({ question }) => question),
    ...(details ?? []).map(({ value }) => value),
  ];
}

/** Nothing for a dialog that was left to its pane, as we never learn what was chosen there. */
export function entryOfDialog(record: DialogRecord): HistoryEntry | undefined {
  const { id, host, content, outcome } = record;
  if (!outcome?.answer) return undefined;
  const counted = wasTaken(outcome);
  const tool = content.type === 'permission' ? content.tool : '';
  return {
    id,
    type: 'dialog',
    at: iso(millis(outcome.at)),
    title: rowOf([tool, subjectOf(content)].filter(Boolean).join(': ')),
    status: counted ? 'answered' : 'closed',
    project: projectOf({ project: content.project ?? record.project, cwd: content.cwd }),
    host,
    chosen: describeAnswer(content, { ...outcome.answer, note: '' }),
    by: outcome.rules ? 'rule' : 'person',
    ...(outcome.rules && { rules: outcome.rules }),
    note: outcome.answer.note,
    seen: counted,
  };
}

export function entryOfReply(reply: ReplyRow, project: string | undefined): HistoryEntry {
  const { id, host, at, status } = reply;
  const text = textOfReply(reply);
  const title = rowOf(text);
  return {
    id,
    type: 'reply',
    at: iso(millis(at)),
    title,
    status,
    project: project ?? null,
    host,
    chosen: reply.order ?? '',
    by: 'person',
    note: title === text ? '' : text,
    seen: status === 'delivered',
  };
}

/** What `apply` has recorded, set against the ruling in force. `applied` has `only` where it applied a part. */
export function fateOfDiff(
  { status, ruling, applyOn }: NeedRow,
  applied: Pick<Application, 'appliedAt' | 'only'>,
): Pick<HistoryEntry, 'appliedAt' | 'leftInFiles'> {
  if (!applied.appliedAt) return { appliedAt: null };
  const isChosen = status !== 'withdrawn' && ruling?.key === applyOn;
  // Another tool's ruling is not known here, and may well choose the diff.
  const isLeft = isChosen ? !covers(ruling.only, applied.only) : status === 'withdrawn' || ruling !== null;
  const isWhole = !isChosen || covers(applied.only, ruling.only);
  return { appliedAt: isWhole ? applied.appliedAt : null, ...(isLeft && { leftInFiles: true }) };
}
