import type { JSX } from 'preact';
import { isGone, isInTurn, type ReplyRow } from '../../../../domain/sessions/replies';
import { isOwnAsk, type SessionRow } from '../../../../domain/sessions/rows';
import { clearedWords, fateOfReply } from '../../../words/done';
import { ageOf } from '../../../words/needs';
import { sayDone } from '../kit/done-bar';
import { useDraft } from '../kit/use-draft';
import { ErrorNotice, plain, useWriter, type ViewProps } from '../parts';
import { inPageWords, type WaitProps, wayOn } from './frame';

function Reply({ reply, question, now, canWrite }: ViewProps & { reply: ReplyRow; question: string }): JSX.Element {
  const { id, why, at, text, status, heldBack } = reply;
  const { write, isBusy, failure } = useWriter();
  const clear = async (): Promise<void> => {
    const cleared = await write<ReplyRow>(`replies/${id}/clear`, {});
    if (cleared) sayDone({ text: clearedWords(cleared) });
  };
  const sendAnyway = async (): Promise<void> => {
    const sent = await write<ReplyRow>(`replies/${id}/send`, { question });
    if (sent) sayDone({ text: fateOfReply(sent) });
  };
  return (
    <div class={why ? 'notice danger with-button' : 'notice with-button'}>
      <div>
        <strong>{inPageWords(fateOfReply(reply))}</strong> Written {ageOf(at, now)} ago.
        <p class="as-typed">{plain(text)}</p>
        {heldBack && (
          <button type="button" disabled={isBusy || !canWrite} onClick={sendAnyway}>
            Send anyway
          </button>
        )}
      </div>
      {status !== 'clearing' && (
        <button type="button" disabled={isBusy || !canWrite} onClick={clear}>
          {why ? 'Clear' : 'Take back'}
        </button>
      )}
      <ErrorNotice failure={failure} />
    </div>
  );
}

/** The replies that a session has not taken. They may outlast it. */
export function Replies({
  of,
  status,
  ...shared
}: WaitProps & { of: Pick<SessionRow, 'host' | 'id' | 'question'> }): JSX.Element {
  const replies = status.replies.filter(({ host, sessionId }) => host === of.host && sessionId === of.id);
  return (
    <>
      {replies.map((reply) => (
        <Reply key={reply.id} reply={reply} question={of.question ?? ''} {...shared} />
      ))}
    </>
  );
}

const NO_QUESTION = 'none';

/** The question for which a draft was begun. A draft outlasts a reload, and must not become the answer to a later one. */
export function useDraftedFor({ host, id }: SessionRow): ReturnType<typeof useDraft> {
  return useDraft(`reply-for.${host}.${id}`);
}

function undoneOrWhyNot(outcome: object): string | undefined {
  const reply = outcome as ReplyRow;
  return reply.status === 'cleared' ? undefined : clearedWords(reply);
}

export function ReplyBox({ session, status, canWrite }: WaitProps & { session: SessionRow }): JSX.Element | null {
  const { host, id, project } = session;
  const [text, setText] = useDraft(`reply.${host}.${id}`);
  const [draftedFor, setDraftedFor] = useDraftedFor(session);
  const { write, isBusy, failure } = useWriter();
  const type = (typed: string): void => {
    if (text === '') setDraftedFor(session.question ?? NO_QUESTION);
    setText(typed);
  };
  const send = async (): Promise<void> => {
    const [goOn, href] = [wayOn(status), location.hash];
    const question = draftedFor === NO_QUESTION ? '' : draftedFor || (session.question ?? '');
    const reply = await write<ReplyRow>(`sessions/${encodeURIComponent(id)}/reply`, { host, text, question });
    if (!reply) return;
    setText('');
    setDraftedFor('');
    if (reply.heldBack) return sayDone({ text: fateOfReply(reply) });
    const undo =
      reply.status === 'queued' ? [{ path: `replies/${reply.id}/clear`, body: {}, words: undoneOrWhyNot }] : [];
    sayDone({ text: `Replied to ${project} on ${host}.`, undo, href, onUndone: () => setText(text) });
    if (isOwnAsk(session) && !isInTurn(session)) goOn();
  };
  if (isGone(session) && text === '') return null;
  const mayReply = canWrite && !isBusy && !isGone(session) && text.trim() !== '';
  return (
    <section class="answer" aria-label="Reply">
      <textarea
        rows={3}
        aria-label="Your reply"
        aria-keyshortcuts="r"
        placeholder="Your reply"
        readOnly={isBusy}
        value={text}
        onInput={(event) => type(event.currentTarget.value)}
        onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && mayReply && send()}
      />
      <button type="button" class={isInTurn(session) ? '' : 'primary'} disabled={!mayReply} onClick={send}>
        Send the reply
      </button>
      {isGone(session) && <small>The session has ended, so it takes no reply.</small>}
      {!isGone(session) && isInTurn(session) && <small>It gets your reply when its turn ends.</small>}
      <ErrorNotice failure={failure} />
    </section>
  );
}
