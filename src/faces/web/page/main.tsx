import { type JSX, render } from 'preact';
import { useEffect } from 'preact/hooks';
import { statusInView } from '../../../domain/inbox/sections';
import { isCalm } from '../../../domain/sessions/roll-up';
import { headlineOf } from '../../../domain/words/headline';
import { BoardEditor } from './board/editor';
import { BoardPage } from './board/page';
import { cannotWrite, type Fleet, fleet, isReadOnly, keepCurrent, watchAddressForToken } from './fleet';
import { HistoryPage } from './history';
import { MarkedPage } from './inbox/marked';
import { Inbox } from './inbox/page';
import { plain, Tag } from './kit/controls';
import { DoneBar } from './kit/done-bar';
import { guardTaps, pressKey } from './kit/input';
import { inboxView, redraw, useRedraws } from './kit/memory';
import { useRoute } from './kit/route';
import { NeedPage } from './need/page';
import { forgetClosedAsks } from './need/reading';
import { Away, LostAnswers, ReadOnly, SignIn, SinceYouLeft, WhyNotTaken } from './notices';
import { undecided } from './server';
import { SettingsPage } from './settings';
import { DialogPage } from './waits/dialog';
import { SessionPage } from './waits/session';

/** How often the ages on the page are brought up to date. */
const CLOCK_MS = 5000;
const TABS = [
  ['', 'Inbox'],
  ['history', 'History'],
  ['board', 'Board'],
  ['settings', 'Settings'],
] as const;
/** `H` goes from one list to the other. On any other view it may be an option's key. */
const OTHER_LIST = new Map<string | undefined, string>([
  ['', 'history'],
  ['history', ''],
]);

function Headline({ status, failure, seenAt }: Fleet): JSX.Element {
  if (failure) {
    const what = failure.status === 0 ? 'Lost the server. Trying again…' : plain(failure.message);
    const age = seenAt
      ? ` What is below is from ${new Date(seenAt).toLocaleTimeString()}, and may be out of date.`
      : '';
    return (
      <div class="headline lost" role="alert">
        <h1>{what}</h1>
        <span>
          {failure.status === 0 ? 'Anything may need you meanwhile.' : failure.hint}
          {age}
        </span>
      </div>
    );
  }
  const tone = !status ? '' : isCalm(status) ? 'clear' : status.needsYou > 0 ? 'asking' : 'unsure';
  return (
    <div class={`headline ${tone}`} role="status">
      <h1>{status ? headlineOf(status) : 'Looking…'}</h1>
    </div>
  );
}

const KEYS = [
  ['j k, g G', 'Move by a card, or to either end'],
  ['Enter, Esc', 'Open the card; go back'],
  ['/', 'Search'],
  ['P', 'Pick a project, or group by project'],
  ['v, R', 'Mark an ask or a session; rule on those marked, or reply to them'],
  ['X', 'Mark all finished turns as read'],
  ['u', 'Undo'],
  ['H', 'Open or close the history'],
  ["An option's key", 'Answer the ask that is open'],
];

/** Shown only where there is a mouse, and so most likely a keyboard. */
function KeyHelp(): JSX.Element {
  return (
    <details
      class="list-fold key-help"
      onToggle={({ currentTarget }) => currentTarget.open && currentTarget.scrollIntoView({ block: 'nearest' })}
    >
      <summary aria-keyshortcuts="?">Keys</summary>
      <dl>{KEYS.flatMap(([keys, does]) => [<dt key={keys}>{keys}</dt>, <dd key={does}>{does}</dd>])}</dl>
    </details>
  );
}

function View({ route: [page, ...rest] }: { route: string[] }): JSX.Element | null {
  const { status, info } = fleet.get();
  if (!status || !info) return null;
  const [id] = rest;
  if (page === 'need' && id) return <NeedPage key={id} id={id} status={status} />;
  if (page === 'dialog' && id) return <DialogPage key={id} id={id} status={status} />;
  if (page === 'session') return <SessionPage key={rest.join('/')} route={rest} status={status} />;
  if (page === 'history') return <HistoryPage status={status} />;
  if (page === 'marked') return <MarkedPage status={status} />;
  if (page === 'board' && id) return <BoardEditor key={rest.join('/')} route={rest} status={status} />;
  if (page === 'board') return <BoardPage status={status} />;
  if (page === 'settings') return <SettingsPage status={status} info={info} />;
  return <Inbox status={status} />;
}

function App(): JSX.Element {
  const route = useRoute();
  useRedraws();
  const { status, info, failure, seenAt } = fleet.get();
  const tab = TABS.find(([path]) => path === route[0])?.[0] ?? '';
  const badge = failure ? '?' : status?.needsYou || '';
  useEffect(() => {
    document.title = badge ? `(${badge}) needs` : 'needs';
  }, [badge]);
  useEffect(() => status && forgetClosedAsks(status), [status === undefined]);
  if (failure?.status === 401) return <SignIn />;
  return (
    <>
      <DoneBar />
      <header class={failure ? 'top stuck' : route[0] ? 'top aside' : 'top'}>
        <Headline status={status && statusInView(status, inboxView.get())} failure={failure} seenAt={seenAt} />
        {info && isReadOnly() && <Tag tone="outline" text="read-only" />}
        <nav>
          {TABS.map(([path, name]) => (
            <a
              key={path}
              href={`#/${path}`}
              aria-current={path === tab ? 'page' : undefined}
              aria-keyshortcuts={path === OTHER_LIST.get(route[0]) ? 'H' : undefined}
            >
              {name}
            </a>
          ))}
        </nav>
      </header>
      <main class={failure ? 'stale' : ''}>
        {status && !cannotWrite() && <SinceYouLeft isShown={route[0] === ''} />}
        {status && <LostAnswers status={status} />}
        {info && <Away isOffered={route[0] === 'settings'} />}
        <div class="deciding" role="status">
          {undecided.get() > 0 && <p>A hook is still deciding on your change.</p>}
        </div>
        <WhyNotTaken />
        {info && isReadOnly() && <ReadOnly />}
        <View route={route} />
        {OTHER_LIST.has(route[0]) && <KeyHelp />}
      </main>
    </>
  );
}

watchAddressForToken();
guardTaps();
addEventListener('keydown', pressKey);
// Each form sends its own request, and none may load another page.
addEventListener('submit', (event) => event.preventDefault());
render(<App />, document.body);
setInterval(redraw, CLOCK_MS);
// Another tab has changed a draft.
addEventListener('storage', redraw);
keepCurrent();
