import type { JSX } from 'preact';
import { isGone, isInTurn, type ReplyRow } from '../../../../domain/sessions/replies';
import { isOwnAsk, type SessionRow } from '../../../../domain/sessions/rows';
import { sentence } from '../../../../domain/text/words';
import { ageOf } from '../../../words/needs';
import { sayDone } from '../kit/done-bar';
import { useDraft } from '../kit/use-draft';
import { ErrorNotice, plain, useWriter, type ViewProps } from '../parts';
import { inPageWords, type WaitProps, wayOn } from './frame';

function Reply({ reply: { id, why, at, text }, now, canWrite }: ViewProps & { reply: ReplyRow }): JSX.Element {
  const { write, isBusy, failure } = useWriter();
  const clear = async (): Promise<void> => {
    if (await write(`replies/${id}/clear`, {})) sayDone({ text: 'The reply is cleared.' });
  };
  return (
    <div class={why ? 'notice danger with-button' : 'notice with-button'}>
      <div>
        <strong>{why ? inPageWords(sentence(`Undelivered: ${why}`)) : 'Your reply is on its way.'}</strong> Written{' '}
        {ageOf(at, now)} ago.
        <p class="as-typed">{plain(text)}</p>
      </div>
      <button type="button" disabled={isBusy || !canWrite} onClick={clear}>
        {why ? 'Clear' : 'Take back'}
      </button>
      <ErrorNotice failure={failure} />
    </div>
  );
}

/** The replies that a session has not taken. They may outlast it. */
export function Replies({ of, status, ...shared }: WaitProps & { of: { host: string; id: string } }): JSX.Element {
  const replies = status.replies.filter(({ host, sessionId }) => host === of.host && sessionId === of.id);
  return (
    <>
      {replies.map((reply) => (
        <Reply key={reply.id} reply={reply} {...shared} />
      ))}
    </>
  );
}

export function ReplyBox({ session, status, canWrite }: WaitProps & { session: SessionRow }): JSX.Element | null {
  const { host, id, project } = session;
  const [text, setText] = useDraft(`reply.${host}.${id}`);
  const { write, isBusy, failure } = useWriter();
  const send = async (): Promise<void> => {
    const [goOn, href] = [wayOn(status), location.hash];
    const reply = await write<ReplyRow>(`sessions/${encodeURIComponent(id)}/reply`, { host, text });
    if (!reply) return;
    setText('');
    const undo = reply.status === 'queued' ? [{ path: `replies/${reply.id}/clear`, body: {} }] : [];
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
        onInput={(event) => setText(event.currentTarget.value)}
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
