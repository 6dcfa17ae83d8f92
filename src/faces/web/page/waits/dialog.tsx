import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { DialogView } from '../../../../domain/dialogs/view';
import { itemOf } from '../../../../domain/inbox/item';
import { contentSubject } from '../../../../domain/inbox/subject';
import { dialogPath } from '../../../../domain/notices/paths';
import type { SessionRow } from '../../../../domain/sessions/rows';
import { sentence } from '../../../../domain/text/words';
import { cautionsOf, dialogStateWords, maskWords, mayReveal } from '../../../../domain/words/dialogs';
import { HERE } from '../kit/actions';
import { ErrorNotice, plain, type StatusProps } from '../kit/controls';
import { Diff, type OpenDiff, useDiff } from '../kit/diff';
import { Frame, Header, paneWords, withCommands } from '../kit/item';
import { noteName, useDraft } from '../kit/memory';
import { Markdown, Verbatim } from '../kit/text';
import { useResource, useWriter } from '../server';
import { Answer, useSeen } from './answer';
import { Questions, useForm } from './form';
import { Replies } from './replies';
import { ItsSession } from './session';

/** All that a dialog asks, apart from a form's questions, with nothing cut. */
export function Asked({ dialog, diff }: { dialog: DialogView; diff: OpenDiff }): JSX.Element {
  const { command = dialog.start, plan, details = [], always = [], destructive } = dialog;
  return (
    <>
      {destructive && <p class="notice danger">{plain(sentence(`Destructive: ${destructive}`))}</p>}
      {cautionsOf(dialog).map((caution) => (
        <p key={caution} class="notice">
          {plain(caution)}
        </p>
      ))}
      {command !== undefined && <Verbatim text={command} />}
      <Diff diff={diff} />
      {plan && (
        <div class="card">
          <Markdown text={plan} />
        </div>
      )}
      {details.map(({ name, value }) => (
        <div key={name}>
          <small>{plain(name)}</small>
          {value.includes('\n') ? <Verbatim text={value} /> : <p class="as-typed">{plain(value)}</p>}
        </div>
      ))}
      {always.length > 0 && (
        <div>
          <small>Allowing it always would</small>
          {always.map((grant) => (
            <p key={grant}>{plain(grant)}</p>
          ))}
        </div>
      )}
    </>
  );
}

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
    setExact(shown.revealed ? undefined : await write<DialogView>('dialogs.reveal', { id: shown.id }));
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

function Dialog({ dialog, ...props }: StatusProps & { dialog: DialogView }): JSX.Element {
  const { status, now, canWrite } = props;
  const { questions = [], outcome } = dialog;
  const subject = contentSubject(dialog, status.sessions);
  const { session } = subject;
  // The exact text is only drawn, and only while the dialog is open. An answer is made from the masked one.
  const [exact, setExact] = useState<DialogView>();
  const shown = exact?.id === dialog.id && mayReveal(dialog) ? exact : dialog;
  const diff = useDiff(shown.files ?? []);
  const seen = useSeen(diff.isAllOpen);
  const form = useForm(dialog.id, questions);
  const [note, setNote] = useDraft(noteName(subject.ref));
  const item = itemOf(subject, now, { ...HERE, note, picks: form.picks });
  const actions = item.actions.filter(({ about }) => about === item.ref);
  const successor = useSuccessor(dialog, session);
  useEffect(() => void (successor && location.replace(dialogPath(successor))), [successor]);
  const isOpen = dialog.status === 'open';
  const tone = !outcome?.answer ? '' : outcome.by === 'inbox' ? 'good' : 'danger';
  return (
    <>
      <Header item={item} />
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
          {withCommands(dialogStateWords(dialog))} {isOpen && session && paneWords(session)}
        </p>
      )}
      <Answer {...{ dialog, actions, status, note, setNote, form, seen, canWrite }} />
      {session && (
        <>
          <Replies of={session} {...props} />
          <ItsSession session={session} {...props} />
        </>
      )}
    </>
  );
}

export function DialogPage({ id, ...props }: StatusProps & { id: string }): JSX.Element {
  const { value, failure } = useResource<DialogView>(`dialogs/${encodeURIComponent(id)}`, props.status);
  return (
    <Frame status={props.status} style="wait narrow">
      <ErrorNotice failure={failure} />
      {value && <Dialog dialog={value} {...props} canWrite={props.canWrite && !failure} />}
    </Frame>
  );
}
