// What may stand above any view, or in its place: the link, being away, and answers that had no effect.
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { DialogView } from '../../../domain/dialogs/view';
import { itemOf } from '../../../domain/inbox/item';
import { LEFT_AFTER_MS, LOOK_EVERY_MS, type SinceYouLeft as Since } from '../../../domain/inbox/since';
import { lostSubject } from '../../../domain/inbox/subject';
import { dialogPath } from '../../../domain/notices/paths';
import type { Status } from '../../../domain/sessions/roll-up';
import { awayWords, dialogStateWords } from '../../../domain/words/dialogs';
import { cannotWrite, fleet, offerLink } from './fleet';
import { ActionButtons, useRunner, withoutKeys } from './kit/actions';
import { Button, bound, ErrorNotice, Notice, plain } from './kit/controls';
import { kept, sayDone, stored } from './kit/memory';
import { callOperation, every, useResource, useWriter } from './server';

function LinkField(): JSX.Element {
  const [text, setText] = useState('');
  const [isNoLink, setNoLink] = useState(false);
  const submit = (): void => {
    const isLink = offerLink(text);
    setNoLink(!isLink);
    if (isLink) setText('');
  };
  return (
    <form class="link-field" onSubmit={submit}>
      <label>
        Paste the link
        <input inputMode="url" autocomplete="off" autocapitalize="off" spellcheck={false} {...bound(text, setText)} />
      </label>
      <Button label="Use it" tone="primary" />
      {isNoLink && <p role="alert">That is not the whole link: it ends in “#token=” and a long code.</p>}
    </form>
  );
}

export function WhyNotTaken(): JSX.Element | null {
  const { whyNotTaken } = fleet.get();
  return whyNotTaken ? <Notice text={whyNotTaken} role="alert" /> : null;
}

/** In place of the page, while this browser has no token that works. */
export function SignIn(): JSX.Element {
  return (
    <main class="narrow">
      <h1>{stored('token') ? 'This link no longer works.' : 'This browser needs the link.'}</h1>
      <p>
        Without one that works, this page cannot tell whether anything needs you. On your computer,{' '}
        <code>needs serve</code> prints the link, also while the server is running.
      </p>
      <LinkField />
      <WhyNotTaken />
      <p class="muted">A page on the Home Screen has a memory of its own, and needs the link once too.</p>
    </main>
  );
}

export function ReadOnly(): JSX.Element {
  return (
    <details class="notice">
      <summary>This link is read-only. To rule, use your own.</summary>
      <p>
        Run <code>needs serve</code> yourself, in a terminal that no agent started. It prints a link that can rule, also
        while the server is running.
      </p>
      <LinkField />
    </details>
  );
}

/** The status does not say whether the person is away, so no event tells of a change. */
const RECHECK_MS = 10_000;

/** In sight wherever it is offered, and in every view while it is on. Its key works everywhere. */
export function Away({ isOffered }: { isOffered: boolean }): JSX.Element | null {
  const { value, set } = useResource<{ away: boolean }>('away', every(RECHECK_MS));
  const { write, isBusy, failure } = useWriter();
  if (!value) return null;
  const { away } = value;
  const turn = async (): Promise<void> => set((await write<typeof value>('dialogs.away', { away: !away })) ?? value);
  return (
    <div class="notice" hidden={!away && !isOffered && !failure}>
      <span role="status">{awayWords(away)}</span>
      <Button label={away ? 'I am back' : 'I am away'} shortcut="@" disabled={isBusy || cannotWrite()} act={turn} />
      <ErrorNotice failure={failure} />
    </div>
  );
}

/** The answers that had no effect, as the pane was first. Each stays until it is closed, in any screen. */
export function LostAnswers({ status }: { status: Status }): JSX.Element {
  const [closings, setClosings] = useState(0);
  const { value } = useResource<{ dialogs: DialogView[] }>('lost-answers', status, closings, every(RECHECK_MS));
  const runner = useRunner(() => setClosings(closings + 1));
  const items = value?.dialogs.map((dialog) => ({ dialog, ...itemOf(lostSubject(dialog), Date.now()) })) ?? [];
  const known = useRef<string[]>();
  useEffect(() => {
    const fresh = items.find(({ ref }) => known.current?.includes(ref) === false);
    // The bar may still say that it was answered, and the top of the page may be out of sight.
    if (fresh) sayDone({ text: `${fresh.title}.`, isWarning: true });
    if (value) known.current = items.map(({ ref }) => ref);
  }, [value]);
  return (
    <>
      {items.map(({ dialog, title, actions }) => (
        <Notice key={dialog.id} tone="danger" role="alert">
          <a href={dialogPath(dialog.id)}>
            <strong>{plain(title)}.</strong> {plain(dialogStateWords(dialog))}
          </a>
          <ActionButtons actions={withoutKeys(actions)} runner={runner} isLocked={cannotWrite()} />
        </Notice>
      ))}
    </>
  );
}

const sinceYouLeft = kept('since-you-left', '');
let lookedAt = 0;
let hasLeft = false;
const SCREEN = { screen: `page ${Math.random().toString(36).slice(2, 10)}` };

function leave(): void {
  if (lookedAt === 0 || hasLeft) return;
  hasLeft = true;
  callOperation({ operation: 'status.leave', input: SCREEN }).catch(() => {});
}

// For as long as the page lasts: closing it cuts off the server first, and that takes `SinceYouLeft` away.
addEventListener('pagehide', leave);
document.addEventListener('visibilitychange', () => document.hidden && leave());

/** A page that is only open records no look: that takes a tap or a key, or coming back to it. */
function look(): void {
  if (document.hidden || (!hasLeft && Date.now() < lookedAt + LOOK_EVERY_MS)) return;
  const wasAway = Date.now() > lookedAt + LEFT_AFTER_MS;
  [lookedAt, hasLeft] = [Date.now(), false];
  callOperation<Since>({ operation: 'status.look', input: SCREEN }).then(
    ({ message }) => wasAway && sinceYouLeft.set(message),
    () => {},
  );
}

export function SinceYouLeft({ isShown }: { isShown: boolean }): JSX.Element | null {
  useEffect(() => {
    const over = new AbortController();
    for (const type of ['click', 'keydown', 'wheel', 'touchstart', 'visibilitychange'])
      document.addEventListener(type, look, over);
    look();
    return () => over.abort();
  }, []);
  return isShown && sinceYouLeft.get() ? <Notice tone="since" role="status" text={sinceYouLeft.get()} /> : null;
}
