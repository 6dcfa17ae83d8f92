import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { dialogPath, needPath } from '../../../../domain/notices/paths';
import type { DialogRow } from '../../../../domain/sessions/dialogs';
import { isHealthInDoubt, type SessionRow } from '../../../../domain/sessions/rows';
import { sentence } from '../../../../domain/text/words';
import { millis } from '../../../../domain/time';
import { notAnswerableWords } from '../../../words/dialogs';
import { ageOf } from '../../../words/needs';
import { explain, gistOf, MARK_WORDS } from '../../../words/sessions';
import { usageParts } from '../../../words/usage';
import { Markdown, Verbatim } from '../kit/text';
import { plain, Tag } from '../parts';
import { Frame, inPageWords, paneWords, Title, type WaitProps, whoOf } from './frame';
import { PutOff } from './put-off';
import { Replies, ReplyBox, useDraftedFor } from './replies';
import { Request, useSessionView } from './request';

function OpenDialog({ dialog, session }: { dialog: DialogRow; session: SessionRow }): JSX.Element {
  const { id, type, text, why } = dialog;
  return (
    <div class="answer">
      {text && <Verbatim text={text} />}
      {id ? (
        <a class="button" href={dialogPath(id)}>
          Open this {type}
        </a>
      ) : (
        <p class="notice">
          {why && inPageWords(notAnswerableWords(why))} {paneWords(session)}
        </p>
      )}
    </div>
  );
}

function Header({ session, now }: { session: SessionRow; now: number }): JSX.Element {
  const { mark, contextUsedPercent, cost } = session;
  const usage = contextUsedPercent === null && cost === null ? [] : usageParts(session);
  return (
    <header>
      <Title text={whoOf(session)} />
      <span class="tags">
        <Tag tone={mark === 'needs-you' && !session.snoozedUntil ? 'amber' : mark === 'errored' ? 'danger' : 'quiet'}>
          {MARK_WORDS[mark]} for {ageOf(session.since, now)}
        </Tag>
        {isHealthInDoubt(session) && <Tag tone="outline">health unknown</Tag>}
      </span>
      <small>{plain([session.loc ?? [], session.cwd, usage].flat().join(' · '))}</small>
    </header>
  );
}

function Said({ session }: { session: SessionRow }): JSX.Element {
  const { message, wait, dialogs, foldedInto, notSorted } = session;
  return (
    <>
      {explain(session) !== gistOf(session) && <p class="notice">{plain(sentence(explain(session)))}</p>}
      {notSorted && <p class="notice">Not sorted: {plain(notSorted)}.</p>}
      <Request session={session} />
      {dialogs.map((dialog, at) => (
        <OpenDialog key={dialog.id ?? at} dialog={dialog} session={session} />
      ))}
      {dialogs.length === 0 && message && (
        <div class="card">
          <Markdown text={message} />
        </div>
      )}
      {wait?.options.map((option) => (
        <p key={option}>– {plain(option)}</p>
      ))}
      {wait && wait.type !== 'turn' && dialogs.length === 0 && <p class="notice">{paneWords(session)}</p>}
      {foldedInto && (
        <a class="button" href={needPath(foldedInto)}>
          Open the ask that it waits on
        </a>
      )}
    </>
  );
}

function Session({ session, ...props }: WaitProps & { session: SessionRow }): JSX.Element {
  const [readSince, setReadSince] = useState(session.since);
  // A reply or a dismissal that was meant for the last question must not settle a new one.
  const asksAnew = session.mark === 'needs-you' && session.since !== readSince;
  const canWrite = props.canWrite && !asksAnew;
  const [, setDraftedFor] = useDraftedFor(session);
  const markRead = (): void => {
    setDraftedFor('');
    setReadSince(session.since);
  };
  const noReply = useSessionView(session).value?.noReply;
  return (
    <>
      <Header session={session} now={props.now} />
      <Said session={session} />
      <Replies of={session} {...props} canWrite={canWrite} />
      {asksAnew && (
        <div class="notice danger with-button" role="alert">
          <span>It has asked something new since you opened this.</span>
          <button type="button" onClick={markRead}>
            I have read it
          </button>
        </div>
      )}
      {noReply ? (
        <p class="notice">
          {plain(noReply)} {paneWords(session)}
        </p>
      ) : (
        <ReplyBox session={session} {...props} canWrite={canWrite} />
      )}
      <PutOff session={session} {...props} canWrite={canWrite} />
    </>
  );
}

/** `route` is the host, the id and, in a notice's link, the time at which a dialog opened. */
export function SessionPage({ route, ...props }: WaitProps & { route: string[] }): JSX.Element | null {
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
    <Frame status={props.status}>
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
