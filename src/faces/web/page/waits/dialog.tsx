import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { dialogTitle } from '../../../../domain/dialogs/content';
import type { DialogView } from '../../../../domain/dialogs/view';
import { dialogPath } from '../../../../domain/notices/paths';
import type { SessionRow } from '../../../../domain/sessions/rows';
import { dialogStateWords, maskWords, mayReveal } from '../../../words/dialogs';
import { ageOf } from '../../../words/needs';
import { useDiff } from '../kit/diff';
import { useResource } from '../kit/use-resource';
import { ErrorNotice, plain, useWriter } from '../parts';
import { Answer } from './answer';
import { Asked } from './asked';
import { Questions, useForm } from './form';
import { Frame, inPageWords, paneWords, Title, type WaitProps, whoOf } from './frame';
import { PutOff } from './put-off';
import { Replies, ReplyBox } from './replies';
import { Request } from './request';
import { useSeen } from './use-seen';

/** A dialog gets a new id when its hook begins to wait. Its session lists it with the same time as before. */
function useSuccessor({ id }: DialogView, session: SessionRow | undefined): string | undefined {
  const listedSince = useRef<string>();
  const listed = session?.dialogs.find((each) => each.id === id);
  if (listed) listedSince.current = listed.since;
  return listed ? undefined : (session?.dialogs.find(({ since }) => since === listedSince.current)?.id ?? undefined);
}

interface MaskProps {
  shown: DialogView;
  canWrite: boolean;
  setExact(exact: DialogView | undefined): void;
}

function Masks({ shown, canWrite, setExact }: MaskProps): JSX.Element {
  const { write, isBusy, failure } = useWriter();
  const toggle = async (): Promise<void> =>
    setExact(shown.revealed ? undefined : await write<DialogView>(`dialogs/${shown.id}/reveal`, {}));
  return (
    <div class="notice with-button">
      <span>{maskWords(shown)}</span>
      {mayReveal(shown) && (
        <button type="button" aria-keyshortcuts="v" disabled={isBusy || !canWrite} onClick={toggle}>
          {shown.revealed ? 'Mask again' : 'Reveal'}
        </button>
      )}
      <ErrorNotice failure={failure} />
    </div>
  );
}

function Dialog({ dialog, ...props }: WaitProps & { dialog: DialogView }): JSX.Element {
  const { status, now, canWrite } = props;
  const { questions = [], outcome } = dialog;
  const session = status.sessions.find(({ host, id }) => host === dialog.host && id === dialog.sessionId);
  // The exact text is only drawn, and only while the dialog is open. An answer is made from the masked one.
  const [exact, setExact] = useState<DialogView>();
  const shown = exact?.id === dialog.id && mayReveal(dialog) ? exact : dialog;
  const diff = useDiff(shown.files ?? []);
  const seen = useSeen(diff.isAllOpen);
  const form = useForm(dialog.id, questions);
  const successor = useSuccessor(dialog, session);
  useEffect(() => void (successor && location.replace(dialogPath(successor))), [successor]);
  const isOpen = dialog.status === 'open';
  const tone = !outcome?.answer ? '' : outcome.by === 'inbox' ? 'good' : 'danger';
  return (
    <>
      <header>
        <Title text={dialogTitle(dialog)} />
        <small>
          {session ? whoOf(session) : plain(dialog.host)} · {ageOf(dialog.since, now)} ago
        </small>
      </header>
      <div ref={seen.ref} class="asked">
        <small>In {plain(dialog.cwd)}</small>
        <Questions
          questions={questions}
          shown={shown.questions}
          form={form}
          isLocked={!dialog.answerable || !canWrite}
        />
        <Asked dialog={shown} diff={diff} />
      </div>
      {dialog.masked && <Masks shown={shown} canWrite={canWrite} setExact={setExact} />}
      {dialog.why && (
        <p class={`notice ${tone}`} role="status">
          {inPageWords(dialogStateWords(dialog))} {isOpen && session && paneWords(session)}
        </p>
      )}
      <Answer dialog={dialog} status={status} form={form} seen={seen} canWrite={canWrite} />
      {session && (
        <>
          <Replies of={session} {...props} />
          <details>
            <summary>Its session: reply, snooze or dismiss</summary>
            <Request session={session} />
            <ReplyBox session={session} {...props} />
            <PutOff session={session} {...props} />
          </details>
        </>
      )}
    </>
  );
}

export function DialogPage({ id, ...props }: WaitProps & { id: string }): JSX.Element {
  const { value, failure } = useResource<DialogView>(`dialogs/${encodeURIComponent(id)}`, props.status);
  return (
    <Frame status={props.status}>
      <ErrorNotice failure={failure} />
      {value && <Dialog dialog={value} {...props} canWrite={props.canWrite && !failure} />}
    </Frame>
  );
}
