import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { wasTaken } from '../../../../domain/dialogs/content';
import { sameAs } from '../../../../domain/dialogs/same';
import type { DialogView } from '../../../../domain/dialogs/view';
import { itemOf } from '../../../../domain/inbox/item';
import { withGroupToggled } from '../../../../domain/inbox/sections';
import { contentSubject, groupSubject, nameOf } from '../../../../domain/inbox/subject';
import { dialogPath } from '../../../../domain/notices/paths';
import type { Status } from '../../../../domain/sessions/roll-up';
import type { SessionRow } from '../../../../domain/sessions/rows';
import { sentence } from '../../../../domain/text/words';
import {
  cautionsOf,
  contextOf,
  dialogStateWords,
  maskWords,
  mayReveal,
  memberWords,
  suggestionWords,
} from '../../../../domain/words/dialogs';
import { cannotWrite } from '../fleet';
import { HERE } from '../kit/actions';
import { Button, ErrorNotice, Notice, noticeOf, plain } from '../kit/controls';
import { Diff, type OpenDiff, useDiff } from '../kit/diff';
import { drawBlock, Header, paneWords, withCommands } from '../kit/item';
import { inboxView, noteOf, update } from '../kit/memory';
import { Frame, INBOX_PATH } from '../kit/route';
import { useSeen } from '../kit/seen';
import { Link, Verbatim } from '../kit/text';
import { useResource, useWriter } from '../server';
import { Answer } from './answer';
import { picksOf, Questions } from './form';
import { drawReplies, ItsSession } from './session';

/** All that a dialog asks, apart from a form's questions, with nothing cut. */
function Asked({ dialog, diff }: { dialog: DialogView; diff: OpenDiff }): JSX.Element {
  const { command = dialog.start, plan, details = [], destructive, url } = dialog;
  return (
    <>
      {destructive && <Notice tone="danger" text={sentence(`Destructive: ${destructive}`)} />}
      {cautionsOf(dialog).map(noticeOf)}
      {command !== undefined && <Verbatim text={command} />}
      {url && <p class="as-typed">{url.includes('[masked ') ? plain(url) : <Link href={url} />}</p>}
      <Diff {...diff} />
      {plan && drawBlock({ type: 'message', text: plan })}
      {details.map(({ name, value }) => (
        <div key={name}>
          <small>{plain(name)}</small>
          {value.includes('\n') ? <Verbatim text={value} /> : <p class="as-typed">{plain(value)}</p>}
        </div>
      ))}
    </>
  );
}

function Lines({ label, lines = [] }: { label: string; lines: string[] | undefined }): JSX.Element | null {
  if (lines.length === 0) return null;
  return (
    <div class="lines">
      <small>{label}</small>
      <ul>
        {lines.map((line, at) => (
          <li key={at}>{plain(line)}</li>
        ))}
      </ul>
    </div>
  );
}

/** A dialog gets a new id when its hook begins to wait. Its session lists it with the same time as before. */
function useSuccessor({ id }: DialogView, session: SessionRow | undefined): string | undefined {
  const listedSince = useRef<string>();
  const listed = session?.dialogs.find((each) => each.id === id);
  if (listed) listedSince.current = listed.since;
  return listed ? undefined : (session?.dialogs.find(({ since }) => since === listedSince.current)?.id ?? undefined);
}

function Dialog({ dialog, status, isLocked }: { dialog: DialogView; status: Status; isLocked: boolean }): JSX.Element {
  const { id, outcome } = dialog;
  const members = sameAs(id, status.sessions);
  const group = members?.[0]?.dialog.group ?? '';
  const same = inboxView.get().apart?.includes(group) ? undefined : members;
  const alone = contentSubject(dialog, status.sessions);
  const subject = same ? groupSubject(alone, same) : alone;
  const toggleGroup = (): void => {
    update(inboxView, withGroupToggled(inboxView.get(), group));
    if (same) location.assign(INBOX_PATH);
  };
  const { session } = subject;
  // The exact text is only drawn, and only while the dialog is open. An answer is made from the masked one.
  const [exact, setExact] = useState<DialogView>();
  const shown = exact?.id === id && mayReveal(dialog) ? exact : dialog;
  const { write, isBusy, failure } = useWriter(nameOf(subject));
  const toggleMasks = async (): Promise<void> =>
    setExact(shown.revealed ? undefined : await write<DialogView>('dialogs.reveal', { id }));
  // A stored file may have other fields, which must not change what it is called.
  const diff = useDiff(shown.files?.map(({ path, diff }) => ({ path, diff })) ?? []);
  const seen = { body: useSeen(diff.linesLeft === 0), grants: useSeen(true) };
  const item = itemOf(subject, Date.now(), { ...HERE, note: noteOf(subject.ref).get(), picks: picksOf(dialog) });
  const successor = useSuccessor(dialog, session);
  useEffect(() => void (successor && location.replace(dialogPath(successor))), [successor]);
  const always = same ? [] : shown.always;
  const tone = !outcome?.answer ? '' : wasTaken(outcome) && !dialog.overtaken ? 'good' : 'danger';
  return (
    <>
      <Header item={item} />
      <div ref={seen.body.ref} class="asked">
        <small>In {plain(dialog.cwd)}</small>
        {contextOf(shown).map((part) => drawBlock({ type: 'message', ...part }))}
        {shown.message && <p class="as-typed">{plain(shown.message)}</p>}
        <Questions dialog={dialog} shown={shown} isLocked={isLocked || !dialog.answerable} />
        <Asked dialog={shown} diff={diff} />
        <Lines label="Asked by" lines={same?.map(memberWords)} />
      </div>
      {members && (
        <Button
          label={same ? 'List each by itself' : `Show all ${members.length} as one`}
          shortcut="e"
          act={toggleGroup}
        />
      )}
      <div ref={seen.grants.ref} hidden={!always?.length && !dialog.suggestions?.length}>
        <Lines label="A rule for it would" lines={suggestionWords(dialog)} />
        <Lines label="Allowing it always would" lines={always} />
      </div>
      {dialog.masked && (
        <Notice text={maskWords(shown)}>
          {mayReveal(shown) && (
            <Button
              label={shown.revealed ? 'Mask again' : 'Reveal'}
              shortcut="v"
              disabled={isBusy || isLocked}
              act={toggleMasks}
            />
          )}
          <ErrorNotice failure={failure} />
        </Notice>
      )}
      {dialog.why && (
        <Notice tone={tone} role="status">
          {withCommands(dialogStateWords(dialog))} {dialog.status === 'open' && session && paneWords(session)}
        </Notice>
      )}
      <Answer dialog={dialog} item={item} seen={seen} isLocked={isLocked} />
      {session && !same && drawReplies(status, session, isLocked)}
      {session && !same && <ItsSession session={session} isLocked={isLocked} />}
    </>
  );
}

export function DialogPage({ id, status }: { id: string; status: Status }): JSX.Element {
  const { value, failure } = useResource<DialogView>(`dialogs/${encodeURIComponent(id)}`, status);
  return (
    <Frame style="wait narrow">
      <ErrorNotice failure={failure} />
      {value && <Dialog dialog={value} status={status} isLocked={cannotWrite() || failure !== undefined} />}
    </Frame>
  );
}
