import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { actionsOf, type Block, itemOf } from '../../../../domain/inbox/item';
import { replySubject, type SessionView, type SubjectOf, sessionSubject } from '../../../../domain/inbox/subject';
import { dialogPath } from '../../../../domain/notices/paths';
import { isInTurn } from '../../../../domain/sessions/replies';
import type { Status } from '../../../../domain/sessions/roll-up';
import type { SessionRow } from '../../../../domain/sessions/rows';
import { millis } from '../../../../domain/time';
import { textOfReply } from '../../../../domain/words/sessions';
import { cannotWrite } from '../fleet';
import { ActionButtons, HERE, useRunner, withoutKeys } from '../kit/actions';
import { Button, bound, ErrorNotice, Notice, plain } from '../kit/controls';
import { drawBlock, drawWarning, Header, isAlarming, Title, withCommands } from '../kit/item';
import { draft, type Kept } from '../kit/memory';
import { Frame } from '../kit/route';
import { callOperation, type Failure, useResource } from '../server';
import { Changes } from './changes';

function Reply({ subject, isLocked }: { subject: SubjectOf<'reply'>; isLocked: boolean }): JSX.Element {
  const { warnings, actions } = itemOf(subject, Date.now());
  const runner = useRunner();
  // The keys of this page are the session's: `x` dismisses it, and must not take back a reply.
  const keyless = withoutKeys(actions);
  return (
    <Notice tone={warnings.some(isAlarming) ? 'danger' : ''}>
      <strong>{withCommands(warnings.map(({ text }) => text).join(' '))}</strong>
      <p class="as-typed">{plain(textOfReply(subject.reply))}</p>
      <ActionButtons actions={keyless} runner={runner} isLocked={isLocked} />
    </Notice>
  );
}

/** The replies that a session has not taken. They may outlast it. */
export function drawReplies(status: Status, to: { host: string; id: string }, isLocked: boolean): JSX.Element[] {
  return status.replies
    .filter(({ host, sessionId }) => host === to.host && sessionId === to.id)
    .map((reply) => <Reply key={reply.id} subject={replySubject(reply, status.sessions)} isLocked={isLocked} />);
}

const NO_QUESTION = 'none';

/** The question for which a draft was begun. A draft outlasts a reload, and must not become the answer to a later one. */
function draftedFor({ host, id }: SessionRow): Kept<string> {
  return draft(`reply-for.${host}.${id}`);
}

function replyDraft({ host, id }: SessionRow): Kept<string> {
  return draft(`reply.${host}.${id}`);
}

type ControlProps = { subject: SubjectOf<'session'>; isLocked: boolean };

function ReplyBox({ subject, isLocked }: ControlProps): JSX.Element | null {
  const { session } = subject;
  const reply = replyDraft(session);
  const text = reply.get();
  const begunFor = draftedFor(session);
  const { act, isBusy, failureOf } = useRunner();
  const question = begunFor.get() === NO_QUESTION ? '' : begunFor.get() || undefined;
  const ways = actionsOf(subject, { question }).filter(({ role }) => role === 'reply');
  const [action] = ways.filter((way) => !way.whyNot);
  const whyNot = ways.find((way) => way.whyNot)?.whyNot ?? '';
  if (!action)
    return (
      <Notice>
        {[
          <span key="why">{withCommands(whyNot)}</span>,
          text && <small key="text">{plain(`Not sent: ${text}`)}</small>,
        ]}
      </Notice>
    );
  const type = (typed: string): void => {
    if (text === '') begunFor.set(session.question ?? NO_QUESTION);
    reply.set(typed);
  };
  const send = async (way = action): Promise<void> => {
    if (!(await act(way, { text, onUndone: () => reply.set(text) }))) return;
    reply.set('');
    begunFor.set('');
  };
  const mayReply = !isLocked && !isBusy && text.trim() !== '';
  return (
    <section class="answer" aria-label="Reply">
      <textarea
        rows={3}
        aria-label="Your reply"
        aria-keyshortcuts="r"
        placeholder="Your reply"
        readOnly={isBusy}
        {...bound(text, type)}
        onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && mayReply && send()}
      />
      <div class="choices">
        {ways.map((way) => (
          <Button
            key={way.name}
            label={way.label}
            tone={isInTurn(session) ? '' : 'primary'}
            disabled={!mayReply || way.whyNot !== undefined}
            act={() => send(way)}
          />
        ))}
      </div>
      {whyNot && <small>{withCommands(whyNot)}</small>}
      <ErrorNotice failure={failureOf('reply')} />
    </section>
  );
}

/** Adds what the status leaves out of a session. */
function useWhole(
  session: SessionRow,
  status?: Status,
): { subject: SubjectOf<'session'>; failure: Failure | undefined } {
  const path = `sessions/${encodeURIComponent(`${session.host}:${session.id}`)}`;
  const { value, failure } = useResource<SessionView>(path, session.since, session.dialogs.at(-1)?.id);
  return { subject: sessionSubject({ ...session, said: value?.said, exchanges: value?.exchanges }, status), failure };
}

function Controls({ subject, isLocked }: ControlProps): JSX.Element {
  const runner = useRunner();
  const { session } = subject;
  const actions = actionsOf(subject, HERE).filter(({ name }) => !name.startsWith('read'));
  const cannot = actions.filter(({ isExpected }) => isExpected);
  return (
    <>
      <ReplyBox subject={subject} isLocked={isLocked} />
      <div class="answer">
        <ActionButtons actions={actions} runner={runner} isLocked={isLocked} />
        {cannot.map(({ name, whyNot }) => whyNot && <small key={name}>{withCommands(whyNot)}</small>)}
      </div>
      <Changes session={session} isLocked={cannotWrite()} />
    </>
  );
}

/** Under a dialog. */
export function ItsSession({ session, isLocked }: { session: SessionRow; isLocked: boolean }): JSX.Element {
  const { subject, failure } = useWhole(session);
  const item = itemOf(subject, Date.now());
  // Once the dialog has closed, these include the question that a reply would answer.
  const messages = item.body.filter((block) => block.type === 'message' && !block.label);
  const labels = item.actions.filter(({ whyNot }) => !whyNot).map(({ hint }) => hint);
  return (
    <details>
      <summary>Its session: {labels.join(', ')}</summary>
      <ErrorNotice failure={failure} />
      {item.warnings.map(drawWarning)}
      {messages.map(drawBlock)}
      <Controls subject={subject} isLocked={isLocked} />
    </details>
  );
}

/**
 * A reply or a dismissal that was meant for the last question must not answer a new one. What was read is kept over a
 * reload, and on leaving too while there is a draft or something new to read.
 */
function useNewQuestion(session: SessionRow): { asksAnew: boolean; markRead(): void } {
  const { host, id, mark, since, question } = session;
  const read = draft(`read-since.${host}.${id}`);
  const hasDraft = replyDraft(session).get() !== '';
  const isDraftOld = hasDraft && question !== undefined && ![question, ''].includes(draftedFor(session).get());
  const asksAnew = mark === 'needs-you' && ((read.get() || since) !== since || isDraftOld);
  const staysOnLeaving = useRef(false);
  staysOnLeaving.current = hasDraft || asksAnew;
  useEffect(() => {
    if (!read.get()) read.set(since);
    return () => void (staysOnLeaving.current || read.set(''));
  }, []);
  const markRead = (): void => {
    draftedFor(session).set('');
    read.set(since);
  };
  return { asksAnew, markRead };
}

function Session({ session, status }: { session: SessionRow; status: Status }): JSX.Element {
  const { asksAnew, markRead } = useNewQuestion(session);
  const isLocked = cannotWrite() || asksAnew;
  const { subject, failure } = useWhole(session, status);
  const item = itemOf(subject, Date.now());
  useEffect(() => {
    // Opening it reads it. A turn that ends while the page lies open has not been opened.
    const { id, host, unread } = session;
    const input = { sessions: [{ id, host, since: unread?.since }] };
    if (unread && !cannotWrite() && !document.hidden)
      callOperation({ operation: 'sessions.read', input }).catch(() => {});
  }, []);
  // The earlier exchanges go below the controls, which they would push out of reach.
  const isEarlier = (block: Block): boolean => block.type === 'message' && block.isEarlier === true;
  return (
    <>
      <Header item={item} />
      {item.warnings.map(drawWarning)}
      <ErrorNotice failure={failure} />
      {item.body.filter((block) => !isEarlier(block)).map(drawBlock)}
      {drawReplies(status, session, isLocked)}
      {asksAnew && (
        <Notice tone="danger" role="alert" text="It has asked something new since you opened this.">
          <Button label="I have read it" act={markRead} />
        </Notice>
      )}
      <Controls subject={subject} isLocked={isLocked} />
      {item.body.filter(isEarlier).map(drawBlock)}
    </>
  );
}

/** `route` is the host, the id and, in a notice's link, the time at which a dialog opened. */
export function SessionPage({ route, status }: { route: string[]; status: Status }): JSX.Element | null {
  const [hostPart, idPart, openedAt] = route;
  const isNamed = (host: string, id: string): boolean =>
    encodeURIComponent(host) === hostPart && encodeURIComponent(id) === idPart;
  const session = status.sessions.find(({ host, id }) => isNamed(host, id));
  const reply = status.replies.find(({ host, sessionId }) => isNamed(host, sessionId));
  const meant = session?.dialogs.filter(({ since }) => !openedAt || millis(since) === Number(openedAt)) ?? [];
  const only = meant.length === 1 ? meant[0]?.id : undefined;
  // A notice can be ahead of the status. Any other dialog that opens later must not take the page from under a reply.
  const [onArrival] = useState(only);
  const landsOn = openedAt ? only : onArrival;
  useLayoutEffect(() => void (landsOn && location.replace(dialogPath(landsOn))), [landsOn]);
  if (landsOn) return null;
  return (
    <Frame style="wait narrow">
      {session && openedAt && meant.length === 0 && (
        <p class="notice">The dialog of that notice is not listed. It may have been answered.</p>
      )}
      {session && <Session session={session} status={status} />}
      {!session && <Title text="This session is not listed. It may have ended." />}
      {!session && reply && drawReplies(status, { host: reply.host, id: reply.sessionId }, cannotWrite())}
    </Frame>
  );
}
