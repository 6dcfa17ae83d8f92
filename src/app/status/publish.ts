import type { Config } from '../../../schemas/config';
import type { Host } from '../../../schemas/fleet';
import { fingerprint } from '../../domain/hash';
import { publishedSessions } from '../../domain/sessions/published';
import { iso } from '../../domain/time';
import { hasGitPeer } from '../../peers/target';
import { type LiveNeeds, liveNeeds } from '../../store/index/need-index';
import { HOSTS, hostName } from '../../store/kinds/fleet';
import { update, withCollection } from '../../store/records/update';
import type { Context } from '../context/context';
import { hooksThatCannotRun } from './hooks-cannot-run';
import { gatherSessions } from './status';

const MOST_OPEN_LISTED = 200;

/** Names this host's ntfy topic to the others without giving it away: whoever knows a topic can read it. */
export function topicNameOf({ notify }: Config): string | undefined {
  return notify.ntfy.url ? fingerprint(notify.ntfy.url.replace(/\/$/, ''), 6) : undefined;
}

/** Publishes the health of this host's sessions. It always writes, as other hosts take an old record for silence. */
export function publishHealth(context: Context, live?: LiveNeeds): void {
  const { store } = context;
  const fleet = gatherSessions(context, {
    slow: true,
    onlyCounts: true,
  });
  const now = context.now();
  const open = (live ?? liveNeeds(store, now)).rows.filter(
    ({ status, pane }) => status === 'open' && pane.host === store.host,
  );
  const lost = fleet.unreadable.find(({ cause }) => cause !== undefined);
  const cannotRun = hooksThatCannotRun(context).length > 0;
  withCollection(store, HOSTS, (collection) =>
    update<Host>(collection, hostName(store.host), { by: 'tick', now, startsOver: true }, () => ({
      host: store.host,
      publishedAt: iso(now),
      ntfy: topicNameOf(context.config),
      overGit: hasGitPeer(context.config) || undefined,
      sessions: publishedSessions(fleet, now),
      open: open
        .map(({ id }) => id)
        .sort()
        .slice(-MOST_OPEN_LISTED),
      blind: cannotRun ? 'the installed hooks cannot run.' : lost && 'a hook could not record an event.',
    })),
  );
}
