import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { actionsOf, itemOf } from '../../../../domain/inbox/item';
import { type SessionView, type SubjectOf, sessionSubject } from '../../../../domain/inbox/subject';
import { dialogPath } from '../../../../domain/notices/paths';
import type { SessionRow } from '../../../../domain/sessions/rows';
import { millis } from '../../../../domain/time';
import { ActionButtons, HERE, useRunner } from '../kit/actions';
import { ErrorNotice, type StatusProps } from '../kit/controls';
import { drawBlock, Frame, Header, Title, Warnings } from '../kit/item';
import { type Failure, useResource } from '../server';
import { Replies, ReplyBox, useDraftedFor } from './replies';

type Props = StatusProps & { session: SessionRow };

/** Adds what the status leaves out of a session. */
function useWhole(session: SessionRow): { subject: SubjectOf<'session'>; failure: Failure | undefined } {
  const path = `sessions/${encodeURIComponent(`${session.host}:${session.id}`)}`;
  const { value, failure } = useResource<SessionView>(path, session.since);
  return { subject: sessionSubject({ ...session, request: value?.request, noReply: value?.noReply }), failure };
}

function Controls({ subject, ...props }: StatusProps & { subject: SubjectOf<'session'> }): JSX.Element {
  const runner = useRunner(props.status);
  return (
    <>
      <ReplyBox subject={subject} {...props} />
      <div class="answer">
        <ActionButtons actions={actionsOf(subject, HERE)} runner={runner} isLocked={!props.canWrite} />
      </div>
    </>
  );
}

/** Under a dialog. */
export function ItsSession({ session, ...props }: Props): JSX.Element {
  const { subject, failure } = useWhole(session);
  const item = itemOf(subject, props.now);
  const request = item.body.filter((block) => block.type === 'message' && block.label);
  const labels = item.actions.filter(({ whyNot }) => !whyNot).map(({ hint }) => hint);
  return (
    <details>
      <summary>Its session: {labels.join(', ')}</summary>
      <ErrorNotice failure={failure} />
      <Warnings item={item} />
      {request.map(drawBlock)}
      <Controls subject={subject} {...props} />
    </details>
  );
}

function Session({ session, ...props }: Props): JSX.Element {
  const [readSince, setReadSince] = useState(session.since);
  // A reply or a dismissal that was meant for the last question must not settle a new one.
  const asksAnew = session.mark === 'needs-you' && session.since !== readSince;
  const canWrite = props.canWrite && !asksAnew;
  const [, setDraftedFor] = useDraftedFor(session);
  const markRead = (): void => {
    setDraftedFor('');
    setReadSince(session.since);
  };
  const { subject, failure } = useWhole(session);
  const item = itemOf(subject, props.now);
  return (
    <>
      <Header item={item} />
      <Warnings item={item} />
      <ErrorNotice failure={failure} />
      {item.body.map(drawBlock)}
      <Replies of={session} {...props} canWrite={canWrite} />
      {asksAnew && (
        <div class="notice danger with-button" role="alert">
          <span>It has asked something new since you opened this.</span>
          <button type="button" onClick={markRead}>
            I have read it
          </button>
        </div>
      )}
      <Controls subject={subject} {...props} canWrite={canWrite} />
    </>
  );
}

/** `route` is the host, the id and, in a notice's link, the time at which a dialog opened. */
export function SessionPage({ route, ...props }: StatusProps & { route: string[] }): JSX.Element | null {
  const [hostPart, idPart, openedAt] = route;
  const isNamed = (host: string, id: string): boolean =>
    encodeURIComponent(host) === hostPart && encodeURIComponent(id) === idPart;
  const session = props.status.sessions.find(({ host, id }) => isNamed(host, id));
  const reply = props.status.replies.find(({ host, sessionId }) => isNamed(host, sessionId));
  const meant = session?.dialogs.filter(({ since }) => !openedAt || millis(since) === Number(openedAt)) ?? [];
  const only = meant.length === 1 ? meant[0]?.id : undefined;
  // A notice can be ahead of the status. Any other dialog that opens later must not take the page from under a reply.
  const [onArrival] = useState(only);
  const landsOn = openedAt ? only : onArrival;
  useLayoutEffect(() => void (landsOn && location.replace(dialogPath(landsOn))), [landsOn]);
  if (landsOn) return null;
  return (
    <Frame status={props.status} style="wait narrow">
      {session && openedAt && meant.length === 0 && (
        <p class="notice">The dialog of that notice is not listed. It may have been answered.</p>
      )}
      {session ? (
        <Session session={session} {...props} />
      ) : (
        <Title text="This session is not listed. It may have ended." />
      )}
      {!session && reply && <Replies of={{ host: reply.host, id: reply.sessionId }} {...props} />}
    </Frame>
  );
}
