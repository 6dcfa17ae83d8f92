import { type JSX, render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { headlineOf } from '../../words/sessions';
import { BoardPage } from './board/page';
import { Inbox } from './inbox/inbox';
import { DoneBar } from './kit/done-bar';
import { listenForKeys } from './kit/keys';
import { guardTaps } from './kit/tap-guard';
import { NeedPage } from './need/page';
import { plain, Tag, type ViewProps } from './parts';
import { takeToken } from './server';
import { SettingsPage } from './settings/page';
import { type Fleet, useFleet, useNow } from './use-fleet';
import { Away } from './waits/away';
import { DialogPage } from './waits/dialog';
import { LostAnswers } from './waits/lost-answers';
import { SessionPage } from './waits/session';

const TABS = [
  ['', 'Inbox'],
  ['board', 'Board'],
  ['settings', 'Settings'],
] as const;

function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    addEventListener('hashchange', () => {
      setHash(location.hash);
      scrollTo(0, 0);
    });
  }, []);
  return hash.slice(2).split('/');
}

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
  if (page === 'board') return <BoardPage status={status} {...shared} />;
  return page === 'settings' ? <SettingsPage info={info} {...shared} /> : <Inbox status={status} {...shared} />;
}

function App(): JSX.Element {
  const fleet = useFleet();
  const route = useRoute();
  const now = useNow();
  const { status, info, failure } = fleet;
  const mayWrite = info?.capabilities.includes('write') ?? false;
  const tab = TABS.find(([path]) => path === route[0])?.[0] ?? '';
  const badge = failure ? '?' : status?.needsYou || '';
  useEffect(() => {
    document.title = badge ? `(${badge}) needs` : 'needs';
  }, [badge]);
  return (
    <>
      <header class={failure ? 'top stuck' : route[0] ? 'top aside' : 'top'}>
        <Headline {...fleet} />
        {info && !mayWrite && <Tag tone="outline">read-only</Tag>}
        <nav>
          {TABS.map(([path, name]) => (
            <a key={path} href={`#/${path}`} aria-current={path === tab ? 'page' : undefined}>
              {name}
            </a>
          ))}
        </nav>
      </header>
      <main class={failure ? 'stale' : ''}>
        {info && !mayWrite && route[0] && <p class="notice">This link is read-only: it can neither rule nor edit.</p>}
        <LostAnswers />
        <Away now={now} canWrite={mayWrite && !failure} isOffered={route[0] === 'settings'} />
        <View fleet={fleet} route={route} now={now} canWrite={mayWrite && !failure} />
      </main>
      <DoneBar />
    </>
  );
}

function NoToken(): JSX.Element {
  return (
    <main class="narrow">
      <h1>This browser has no token.</h1>
      <p>
        Open the link that <code>needs serve</code> printed. After that, this browser remembers it.
      </p>
    </main>
  );
}

// A new link, opened in a tab that shows the page already, changes only the part after the "#".
addEventListener('hashchange', () => location.hash.startsWith('#token=') && location.reload());
guardTaps();
listenForKeys();
render(takeToken() ? <App /> : <NoToken />, document.body);
