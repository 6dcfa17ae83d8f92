import type { Override } from '../../../schemas/fleet';
import type { SessionSnooze } from '../../../schemas/snooze';
import { orNothing } from '../../domain/errors';
import { isUndelivered, type NeedRow } from '../../domain/needs/view';
import { trustCommand, type Unpaired, type Unverified, unverifiedOf } from '../../domain/proof';
import type { BlindSpot, Fleet } from '../../domain/sessions/fleet';
import { waitOf } from '../../domain/sessions/transitions';
import { shellWord } from '../../domain/text/shell-words';
import { millis } from '../../domain/time';
import { OVERRIDES } from '../../store/kinds/fleet';
import { SNOOZES } from '../../store/kinds/snoozes';
import { type Word, wordsAmong } from '../../store/proof/words';
import { NeedReader } from '../../store/records/need-reader';
import type { Context } from '../context/context';
import { whyNotSent } from '../needs/other-hosts';
import { pairingCommand, publishedKey } from '../trust/keys';

// What the status says of proof: which of the person's words count here, and where theirs would not.

/** A host's word on its own sessions is taken as their records are. So is an agent's dismissal of itself. */
function needsProof({ store }: Context, { type, host, stamp }: Override): boolean {
  return type === 'dismissal' && !(stamp?.host === host && (host !== store.host || stamp.by === 'agent'));
}

function doubtsOf<T>(
  words: Word<T>[],
  about: (record: T) => [what: string, session: string] | undefined,
): Unverified[] {
  return words.flatMap(({ doubted }) => {
    const [what, session] = (doubted && about(doubted.record)) ?? [];
    if (!doubted || !what || !session) return [];
    const again = `needs ${what === 'snooze' ? 'snooze --until 2h' : 'dismiss'} ${shellWord(session)}`;
    return [{ ...unverifiedOf(what, doubted.host, doubted.doubt, again), on: session }];
  });
}

/** The snoozes and the overrides that count, given those that the store holds. */
export function provenMarks(
  context: Context,
  stored: { snoozes: ReadonlyMap<string, SessionSnooze>; overrides: ReadonlyMap<string, Override> },
  isCurrent: (host: string, session: string, since: string | undefined) => boolean,
): { snoozes: SessionSnooze[]; overrides: Override[]; unverified: Unverified[] } {
  const snoozes = [...wordsAmong(context.store, SNOOZES, stored.snoozes).values()];
  const overrides = [...wordsAmong(context.store, OVERRIDES, stored.overrides)].map(([name, word]): Word<Override> => {
    const record = stored.overrides.get(name);
    return record && !needsProof(context, record) && word.doubted ? { record } : word;
  });
  return {
    snoozes: snoozes.flatMap(({ record }) => record ?? []),
    overrides: overrides.flatMap(({ record }) => record ?? []),
    unverified: [
      ...doubtsOf(snoozes, ({ until, sessionId }) =>
        millis(until) > context.now() ? ['snooze', sessionId] : undefined,
      ),
      ...doubtsOf(overrides, ({ host, target, of }) =>
        isCurrent(host, target, of) ? ['dismissal', target] : undefined,
      ),
    ],
  };
}

/** The other hosts that have something for the person to settle, or a ruling to take, and do not trust this one. */
export function unpairedHosts(
  context: Context,
  { rows, sessions }: Pick<Fleet, 'rows' | 'sessions'>,
  moreHosts: string[] = [],
): Unpaired[] {
  const here = context.store.host;
  const asking = new Set([...rows.map(({ pane }) => pane.host), ...moreHosts]);
  const waiting = new Set(sessions.filter(waitOf).map(({ host }) => host));
  // By name alone, which spares `status` the load of the key. `doctor` and `rule` compare the fingerprint too.
  const isUnpaired = (host: string): boolean => {
    const key = publishedKey(context, host);
    return !key?.trusts.some((each) => each.host === here) && (waiting.has(host) || !key?.trustsStore);
  };
  const hosts = [...new Set([...asking, ...waiting])].filter((host) => host !== here && isUnpaired(host));
  const mend = hosts.length > 0 ? (orNothing(() => pairingCommand(context)) ?? trustCommand(here)) : '';
  return hosts.sort().map((host) => ({ host, mend }));
}

/** A need that is settled here still waits where its asker's host does not trust this one. */
export function stillWaiting({ store, now }: Context, rows: readonly NeedRow[], unpaired: Unpaired[]): BlindSpot[] {
  const isOurs = ({ id }: NeedRow): boolean =>
    new NeedReader(store).read(id).found?.rulings.some(({ by, host }) => by === 'person' && host === store.host) ===
    true;
  return unpaired.flatMap((each) => {
    const row = rows.find(
      (need) =>
        need.pane.host === each.host && need.ruling?.by === 'person' && isUndelivered(need, now()) && isOurs(need),
    );
    const message = `Your ruling on ${row?.id} does not count on ${each.host}, which does not trust this host. Mend it there.`;
    return row ? [{ cause: 'host-unpaired' as const, message, mend: each.mend }] : [];
  });
}

/** Says on each row whose ruling the asker has yet to see, where that is because it is still on this host. */
export function markNotSent(context: Context, rows: readonly NeedRow[]): void {
  for (const row of context.config.peers.length > 0 ? rows : []) {
    const { ruling, pane } = row;
    const isOnItsWay = ruling?.by === 'person' && !row.seen && pane.host !== context.store.host;
    const notSent = isOnItsWay && whyNotSent(context, pane.host, ruling.at);
    if (notSent) row.notSent = notSent;
  }
}
