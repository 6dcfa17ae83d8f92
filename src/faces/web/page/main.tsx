import { type JSX, render } from 'preact';
import { useEffect } from 'preact/hooks';
import { statusInView } from '../../../domain/inbox/sections';
import { headlineOf } from '../../../domain/words/headline';
import { BoardPage } from './board/page';
import { ConnectionNotices, SignIn } from './connection';
import { type Fleet, useFleet, useNow, watchAddressForToken } from './fleet';
import { HistoryPage } from './history/page';
import { Inbox } from './inbox/inbox';
import { KeyHelp } from './inbox/tools';
import { plain, Tag, type ViewProps } from './kit/controls';
import { DoneBar } from './kit/done-bar';
import { guardTaps, listenForKeys } from './kit/input';
import { currentView, useRedraws } from './kit/memory';
import { useRoute } from './kit/route';
import { NeedPage } from './need/page';
import { SettingsPage } from './settings/page';
import { LostAnswers } from './waits/answer';
import { Away } from './waits/away';
import { DialogPage } from './waits/dialog';
import { SessionPage } from './waits/session';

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
  const tone = !status ? '' : status.allClear ? 'clear' : status.needsYou > 0 ? 'asking' : 'unsure';
  return (
    <div class={`headline ${tone}`} role="status">
      <h1>{status ? headlineOf(status) : 'Looking…'}</h1>
    </div>
  );
}

type RouteProps = ViewProps & { fleet: Fleet; route: string[] };

function View({ fleet: { status, info }, route: [page, ...rest], ...shared }: RouteProps): JSX.Element | null {
  if (!status || !info) return null;
  const [id] = rest;
  if (page === 'need' && id) return <NeedPage key={id} id={id} status={status} {...shared} />;
  if (page === 'dialog' && id) return <DialogPage key={id} id={id} status={status} {...shared} />;
  if (page === 'session') return <SessionPage key={rest.join('/')} route={rest} status={status} {...shared} />;
  if (page === 'history') return <HistoryPage status={status} {...shared} />;
  if (page === 'board') return <BoardPage status={status} {...shared} />;
  return page === 'settings' ? (
    <SettingsPage status={status} info={info} {...shared} />
  ) : (
    <Inbox status={status} {...shared} />
  );
}

function App(): JSX.Element {
  const fleet = useFleet();
  const route = useRoute();
  useRedraws();
  const now = useNow();
  const { status, info, failure } = fleet;
  const mayWrite = info?.capabilities.includes('write') ?? false;
  const tab = TABS.find(([path]) => path === route[0])?.[0] ?? '';
  const badge = failure ? '?' : status?.needsYou || '';
  useEffect(() => {
    document.title = badge ? `(${badge}) needs` : 'needs';
  }, [badge]);
  if (failure?.status === 401) return <SignIn {...fleet} />;
  return (
    <>
      <header class={failure ? 'top stuck' : route[0] ? 'top aside' : 'top'}>
        <Headline {...fleet} status={status && statusInView(status, currentView())} />
        {info && !mayWrite && <Tag tone="outline">read-only</Tag>}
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
        <LostAnswers />
        {info && <Away now={now} canWrite={mayWrite && !failure} isOffered={route[0] === 'settings'} />}
        <ConnectionNotices {...fleet} />
        <View fleet={fleet} route={route} now={now} canWrite={mayWrite && !failure} />
        {OTHER_LIST.has(route[0]) && <KeyHelp />}
      </main>
      <DoneBar />
    </>
  );
}

watchAddressForToken();
guardTaps();
listenForKeys();
render(<App />, document.body);
