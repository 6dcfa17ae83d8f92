import type { Host } from '../../../schemas/fleet';
import { by } from '../order';
import { millis } from '../time';
import type { Fleet } from './fleet';
import { sessionRows } from './rows';
import { hasLongEnded } from './settled';

const MOST_DEAD_LISTED = 100;

/** The ids of all but the newest dead sessions that are `errored`, and likewise of those that are `stopped`. */
function surplusDead(fleet: Fleet, now: number): Set<string> {
  const dead = sessionRows(fleet, [], now)
    // Another host would take a session that died while it waited for an ask.
    .filter(({ host, health, agentState }) => host === fleet.here && health === 'dead' && agentState !== 'waiting')
    .sort(by(({ since }) => -millis(since)));
  const surplus = ['errored', 'stopped'].flatMap((mark) =>
    dead.filter((row) => row.mark === mark).slice(MOST_DEAD_LISTED),
  );
  return new Set(surplus.map(({ id }) => id));
}

/**
 * The sessions that this host's record lists. Every release takes one that is not listed for unknown, which rules out
 * "all clear" unless its own record says that it ended or its workspace is stopped.
 */
export function publishedSessions(fleet: Fleet, now: number): Host['sessions'] {
  const surplus = surplusDead(fleet, now);
  return fleet.sessions.flatMap((session) => {
    const observation = session.host === fleet.here && !surplus.has(session.id) && fleet.probed.get(session.id);
    const isListed = observation && (observation.health === 'alive' || !hasLongEnded(session, now));
    return isListed ? [{ id: session.id, ...observation }] : [];
  });
}
