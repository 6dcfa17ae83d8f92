import type { BoardRow } from '../board/line';
import { excerptOf } from '../dialogs/content';
import { hostsOf, type Member } from '../dialogs/same';
import type { DialogView } from '../dialogs/view';
import type { HistoryEntry } from '../history/entries';
import { type NeedRow, type NeedView, textsOfAsk } from '../needs/view';
import { dialogPath, needPath, sessionPath } from '../notices/paths';
import { projectOf } from '../projects';
import { type BlindSpot, CAUSES } from '../sessions/causes';
import type { ReplyRow } from '../sessions/replies';
import type { HostRow, Status } from '../sessions/roll-up';
import type { SessionRow } from '../sessions/rows';
import type { DialogRow } from '../sessions/transitions';
import type { Quota } from '../sessions/usage';
import { dialogName, dialogStateWords } from '../words/dialogs';
import { askName, type Tone } from '../words/needs';
import { recipientName, replyName, sessionName } from '../words/sessions';

/** A session with what `status` leaves out of it. */
export interface SessionView extends SessionRow {
  /** The start of the person's last request. */
  request: string;
  /** What the agent said just before its newest dialog, or else its last message. */
  said: string;
  /** The last few, oldest first. */
  exchanges: { by: 'person' | 'agent'; at: string; text: string }[];
}

/** Text that is backed by no record, such as a blind spot. */
export interface Notice {
  title: string;
  /** Its line in a list. */
  summary: string;
  tone: Tone;
  paragraphs: string[];
  /** Further paragraphs, of less weight. */
  asides?: string[];
}

/** The status lists a need or a dialog in brief. `ask` and `content` are the whole, once a screen has read that. */
interface Records {
  need?: NeedRow;
  ask?: NeedView;
  dialog?: Pick<DialogRow, 'type' | 'since' | 'text' | 'answerable' | 'group'> & { id: string };
  content?: DialogView;
  /** The identical dialogs that the item stands for, its own among them. */
  same?: Member[] | undefined;
  /** The session itself, or the one that has the dialog open. */
  session?: SessionRow & Partial<SessionView>;
  /** For a session's own item: what its actions must know of the rest. */
  fleet?: Pick<Status, 'board' | 'replies' | 'unread'> | undefined;
  reply?: ReplyRow;
  /** The session that a reply is for. */
  recipient?: SessionRow;
  line?: BoardRow;
  /** One entry of `line`. */
  entry?: NonNullable<BoardRow['entries']>[number];
  /** A dialog on which the person's answer had no effect. */
  lost?: DialogView;
  spot?: BlindSpot;
  /** Its entry in the history, where it is listed there. */
  past?: HistoryEntry;
}

/** The records behind one item of the inbox. It is cheap to make: `itemOf` words only those that are drawn. */
export type Subject = Records & {
  /** Stays the same while the item moves or changes. */
  ref: string;
  /** Changes whenever the person must read the item again before they act on it. */
  version: string;
  /** Without one, it is in every project's view. */
  project?: string | undefined;
  host?: string;
  /** What a search looks in. Without it, no search hides the item. */
  texts?: (string | null)[];
} & (
    | { type: 'need'; need: NeedRow }
    | { type: 'dialog'; dialog: NonNullable<Records['dialog']> }
    | { type: 'session'; session: SessionRow }
    | { type: 'reply'; reply: ReplyRow }
    | { type: 'line'; line: BoardRow }
    | { type: 'past'; past: HistoryEntry }
    | { type: 'host'; name: string; row: HostRow | undefined; quota: Quota[] }
    | { type: 'notice'; notice: Notice }
  );

export type SubjectOf<Type extends Subject['type']> = Subject & { type: Type };

export function needRef({ id }: { id: string }): string {
  return `need:${id}`;
}

export function sessionRef({ host, id }: { host: string; id: string }): string {
  return `session:${host}:${id}`;
}

export function replyRef({ id }: { id: string }): string {
  return `reply:${id}`;
}

export function lineRef({ board, key }: { board: string; key: string }): string {
  return `line:${board}\n${key}`;
}

export function entryRef(line: BoardRow, { id }: { id: string }): string {
  return `${lineRef(line)}\n${id}`;
}

export function needSubject(need: NeedRow): SubjectOf<'need'> {
  const texts = [...textsOfAsk(need), need.branch ?? null];
  const place = { project: projectOf(need), host: need.pane.host };
  return { type: 'need', ref: needRef(need), version: need.digest, ...place, texts, need };
}

export function askSubject(ask: NeedView): SubjectOf<'need'> {
  return { ...needSubject(ask), ask };
}

function textsOfSession({ id, host, agent, loc, cwd, project, branch, mark, task }: SessionRow): (string | null)[] {
  return [id, host, agent, loc, cwd, project, branch, mark, task];
}

export function sessionSubject(
  session: NonNullable<Records['session']>,
  fleet?: Records['fleet'],
): SubjectOf<'session'> {
  const { project, host, mark, since, message } = session;
  const texts = [...textsOfSession(session), session.unread?.message ?? message];
  return {
    type: 'session',
    ref: sessionRef(session),
    version: `${mark} ${since}`,
    project,
    host,
    texts,
    session,
    fleet,
  };
}

/** A dialog's id is a hash of its content, so all that can change is whether it can be answered. */
function dialogSubject(dialog: NonNullable<Records['dialog']>, session: SessionRow | undefined): SubjectOf<'dialog'> {
  const own = { type: 'dialog', ref: `dialog:${dialog.id}`, version: String(dialog.answerable), dialog } as const;
  if (!session) return own;
  const { project, host } = session;
  return { ...own, project, host, texts: [...textsOfSession(session), dialog.text], session };
}

/** Each dialog that is in the store is an item by itself. Any other wait is listed as its session. */
export function isListedByDialogs({ dialogs }: SessionRow): boolean {
  return dialogs.length > 0 && dialogs.every(({ id }) => id !== null);
}

export function dialogSubjects(session: SessionRow): Subject[] {
  return session.dialogs.flatMap(({ id, ...dialog }) => (id === null ? [] : dialogSubject({ id, ...dialog }, session)));
}

/** One dialog's item, made to stand for its whole group. One more member is a change that the person must see. */
export function groupSubject<Own extends Subject>(own: Own, same: Member[]): Own {
  const version = same.map(({ dialog }) => dialog.id).join(' ');
  const hosts = hostsOf(same);
  const texts = [...(own.texts ?? []), ...same.flatMap(({ session }) => textsOfSession(session))];
  return { ...own, version, host: hosts.length > 1 ? `${hosts.length} hosts` : own.host, texts, same };
}

/** A whole dialog. It may have outlasted its session, which is then not among `sessions`. */
export function contentSubject(content: DialogView, sessions: readonly SessionRow[]): SubjectOf<'dialog'> {
  const session = sessions.find(({ host, id }) => host === content.host && id === content.sessionId);
  return { ...dialogSubject({ ...content, text: excerptOf(content).text }, session), content };
}

/** An undelivered reply stands for a blind spot, so no search or project hides it. */
export function replySubject(reply: ReplyRow, sessions: readonly SessionRow[]): SubjectOf<'reply'> {
  const recipient = sessions.find(({ host, id }) => host === reply.host && id === reply.sessionId);
  const project = recipient?.project;
  const findable = !reply.why && { project, texts: [reply.text, reply.sessionId, reply.host, project ?? null] };
  return { type: 'reply', ref: replyRef(reply), version: recipient?.question ?? '', ...findable, reply, recipient };
}

export function lineSubject(line: BoardRow): SubjectOf<'line'> {
  const texts = [line.board, line.key, line.value, line.about];
  return { type: 'line', ref: lineRef(line), version: line.entries ? '' : line.value, texts, line };
}

export function entrySubject(line: BoardRow, entry: NonNullable<Records['entry']>): SubjectOf<'line'> {
  return { type: 'line', ref: entryRef(line, entry), version: entry.text, texts: [line.key, entry.text], line, entry };
}

/** Stands for a line that is not on the board, so that it can be written. */
export function blankLine({ board, key }: Pick<BoardRow, 'board' | 'key'>): BoardRow {
  return { board, key, value: '', about: '', whose: 'both', at: '', by: 'user', revision: 0 };
}

/**
 * What an edit is of, as the line stands now; nothing where its entry is gone. A value that has become a queue is no
 * conflict where an agent has only pushed to it, or where the edit itself was saved and its answer lost.
 */
export function editedSubject(
  line: BoardRow,
  id: string | undefined,
  edit?: { base: string; value: string },
): Subject | undefined {
  const { entries } = line;
  const entry = entries?.find((each) => each.id === id);
  if (id !== undefined) return entry && entrySubject(line, entry);
  if (!entries) return lineSubject(line);
  if (!edit) return entries[0] && entrySubject(line, entries[0]);
  const isStillThere = edit.base === '' || edit.base === entries[0]?.text || line.value.startsWith(edit.value);
  return lineSubject({ ...line, entries: undefined, ...(isStillThere && { value: edit.base }) });
}

export function noticeSubject(ref: string, notice: Notice): SubjectOf<'notice'> {
  return { type: 'notice', ref, version: '', notice };
}

export function lostSubject(lost: DialogView): Subject {
  const title = `Too late: ${dialogName(lost)}`;
  const notice: Notice = { title, summary: title, tone: 'danger', paragraphs: [dialogStateWords(lost)] };
  return { ...noticeSubject(`lost:${lost.id}`, notice), lost };
}

/** One that is about a session has that session's actions. */
export function spotSubject(spot: BlindSpot, sessions: readonly SessionRow[]): Subject {
  const { cause, message, mend, host, sessionId } = spot;
  const title = CAUSES[cause].name;
  const session = sessions.find((each) => each.host === host && each.id === sessionId);
  const notice: Notice = { title, summary: `${title}: ${message}`, tone: 'danger', paragraphs: [message] };
  // A message may have an age in it, which must not make another item of it.
  const ref = `spot:${cause} ${mend} ${spot.lost ?? spot.file ?? (host ? '' : message)}`;
  return { ...noticeSubject(ref, notice), version: session?.since ?? '', spot, session };
}

/** A closed need can still be ruled anew or opened again. */
export function pastSubject({ entry: past, need }: { entry: HistoryEntry; need?: NeedRow }): Subject {
  return need ? { ...needSubject(need), past } : { type: 'past', ref: `past:${past.id}`, version: '', past };
}

/** Its view on the page. A reply is shown with its session. */
export function pathOf({ need, dialog, session, reply, spot, lost }: Subject): string | undefined {
  const [needId, dialogId] = [need?.id ?? spot?.need, (dialog ?? lost)?.id];
  if (needId) return needPath(needId);
  if (dialogId) return dialogPath(dialogId);
  const to = session ?? (reply && { host: reply.host, id: reply.sessionId });
  return to && sessionPath(to);
}

/** What a message calls it: by project, and by title or command. */
export function nameOf({ need, content, same, session, reply, recipient, line }: Subject): string {
  if (need) return askName(need);
  if (content) return dialogName(content, session?.project, same === undefined);
  if (session) return sessionName(session);
  if (reply) return `your ${replyName(reply, recipientName(reply, recipient))}`;
  return line ? `“${line.key}”` : 'this';
}
