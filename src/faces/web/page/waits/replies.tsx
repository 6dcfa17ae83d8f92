import type { JSX } from 'preact';
import { actionsOf, itemOf } from '../../../../domain/inbox/item';
import { replySubject, type SubjectOf } from '../../../../domain/inbox/subject';
import { isInTurn } from '../../../../domain/sessions/replies';
import type { SessionRow } from '../../../../domain/sessions/rows';
import { ActionButtons, useRunner } from '../kit/actions';
import { ErrorNotice, plain, type StatusProps } from '../kit/controls';
import { isAlarming, withCommands } from '../kit/item';
import { useDraft } from '../kit/memory';

function Reply({ subject, status, now, canWrite }: StatusProps & { subject: SubjectOf<'reply'> }): JSX.Element {
  const { warnings, actions } = itemOf(subject, now);
  const runner = useRunner(status);
  return (
    <div class={warnings.some(isAlarming) ? 'notice danger' : 'notice'}>
      <strong>{withCommands(warnings.map(({ text }) => text).join(' '))}</strong>
      <p class="as-typed">{plain(subject.reply.text)}</p>
      <ActionButtons actions={actions} runner={runner} isLocked={!canWrite} />
    </div>
  );
}

/** The replies that a session has not taken. They may outlast it. */
export function Replies({ of, ...props }: StatusProps & { of: { host: string; id: string } }): JSX.Element {
  const { replies, sessions } = props.status;
  const own = replies.filter(({ host, sessionId }) => host === of.host && sessionId === of.id);
  return (
    <>
      {own.map((reply) => (
        <Reply key={reply.id} subject={replySubject(reply, sessions)} {...props} />
      ))}
    </>
  );
}

const NO_QUESTION = 'none';

/** The question for which a draft was begun. A draft outlasts a reload, and must not become the answer to a later one. */
export function useDraftedFor({ host, id }: SessionRow): ReturnType<typeof useDraft> {
  return useDraft(`reply-for.${host}.${id}`);
}

export function ReplyBox({
  subject,
  status,
  canWrite,
}: StatusProps & { subject: SubjectOf<'session'> }): JSX.Element | null {
  const { session } = subject;
  const [text, setText] = useDraft(`reply.${session.host}.${session.id}`);
  const [draftedFor, setDraftedFor] = useDraftedFor(session);
  const { act, isBusy, failureOf } = useRunner(status);
  const question = draftedFor === NO_QUESTION ? '' : draftedFor || undefined;
  const action = actionsOf(subject, { question }).find(({ role }) => role === 'reply');
  if (!action) return null;
  const { label, whyNot } = action;
  if (whyNot && text === '') return <p class="notice">{plain(whyNot)}</p>;
  const type = (typed: string): void => {
    if (text === '') setDraftedFor(session.question ?? NO_QUESTION);
    setText(typed);
  };
  const send = async (): Promise<void> => {
    if (!(await act(action, { text, onUndone: () => setText(text) }))) return;
    setText('');
    setDraftedFor('');
  };
  const mayReply = canWrite && !isBusy && !whyNot && text.trim() !== '';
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
        {label}
      </button>
      {(whyNot || isInTurn(session)) && <small>{plain(whyNot ?? 'It gets your reply when its turn ends.')}</small>}
      <ErrorNotice failure={failureOf('reply')} />
    </section>
  );
}
