import type { BlindSpot } from '../../sessions/causes';
import { asking, type Offer, type Offered } from '../action';

// A blind spot about a session has that session's actions. These mend the other kinds.

/** A tick syncs with every peer, and checks the closed needs. */
const MENDED_BY_TICK = ['needs sync', 'needs link', 'needs tick'];

function mendOf({ cause, mend, host, file, lost }: BlindSpot): Omit<Offered, 'keys'> | undefined {
  if (MENDED_BY_TICK.includes(mend)) {
    const [label, doing] = cause === 'scan-overdue' ? ['Check now', 'Checking'] : ['Sync now', 'Syncing'];
    const text = `${doing} in the background. The blind spot goes once that has worked.`;
    return { name: 'tick', label, operation: 'upkeep.tick', input: {}, outcome: () => ({ text }) };
  }
  if (lost)
    return {
      name: 'dismiss',
      label: 'Dismiss',
      operation: 'upkeep.dismissLostEvents',
      input: { lost },
      confirmation: asking('A session may wait unseen. Dismiss anyway?'),
      outcome: () => ({ text: 'Dismissed the lost event.' }),
    };
  if (host && (cause === 'host-silent' || cause === 'host-twin'))
    return {
      name: 'stopped',
      label: `Mark ${host} as stopped`,
      operation: 'upkeep.markStopped',
      input: { id: host },
      confirmation: asking(`Is ${host} off on purpose?`),
      outcome: () => ({ text: `Marked ${host} as stopped, until it is heard from again.` }),
    };
  if (!file?.startsWith('board/')) return undefined;
  return {
    name: 'set-aside',
    label: 'Set it aside',
    operation: 'board.setAside',
    input: { file },
    confirmation: asking("Move it to the store's conflicts folder?"),
    outcome: () => ({ text: `Set the damaged line ${file} aside.` }),
  };
}

export const mendSpot: Offer = ({ spot }) => {
  const mend = spot && mendOf(spot);
  return mend && { ...mend, keys: ['x'] };
};
