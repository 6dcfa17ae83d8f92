import type { Need } from '../../../schemas/need';
import { orNothing } from '../../domain/errors';
import type { NeedView } from '../../domain/needs/view';
import { by } from '../../domain/order';
import { unpairedSentence } from '../../domain/proof';
import { type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import { standing } from '../../domain/sessions/stops';
import { redact } from '../../domain/text/secrets';
import { millis } from '../../domain/time';
import { OVERRIDES } from '../../store/kinds/all';
import { assertCanProve, wordsAmong } from '../../store/proof/proof';
import { Collection } from '../../store/records/collection';
import { safeName } from '../../system/files/rooted-files';
import { isLive, type PeerNote, readPeerNote } from '../../system/state/notes';
import type { Context } from '../context/context';
import { signsOfLife } from '../sessions/hosts';
import { isExcused } from '../sync/peer-gaps';
import { isTrustedBy, pairingCommand, publishedKey, publishKey } from '../trust/keys';

// The person's word counts only where it has arrived, and where its host is trusted. This says when it may not have.

/** A peer that could not be synced, and that may therefore have the person's ruling on this need. */
export function peerThatMayHaveRuling(
  context: Context,
  need: Need,
  unreachable: readonly string[],
): string | undefined {
  const { env, store } = context;
  if (unreachable.length === 0) return undefined;
  const signs = signsOfLife(context);
  const others = signs.hosts.filter(({ host }) => host !== store.host);
  // Any agent may mark a host as stopped, so only the person's mark excuses one.
  const stored = new Collection(store, OVERRIDES).readAll().records;
  const marks = [...wordsAmong(store, OVERRIDES, stored).values()].flatMap(({ record, doubted }) =>
    record && !doubted ? [record] : [],
  );
  const stops = standing(marks, signs);
  // A sandbox cannot write the notes of its syncs, so there a peer may have had anything.
  const keepsNotes = orNothing(() => assertCanProve(store) === undefined);
  return unreachable.find((peer) => {
    const note = readPeerNote(env, store.root, peer);
    if (isExcused(context, peer, note, stops)) return false;
    // Whether it may have had the ask. This runs only on the asker's host, where the need's time is from our clock.
    const published = others.flatMap(({ host, publishedAt }) =>
      note?.writers.includes(safeName(host)) ? publishedAt : [],
    );
    const times = [note?.reachedUntil, note?.syncedAt, note?.liveUntil, ...published];
    return !keepsNotes || times.some((at) => millis(at) >= millis(need.createdAt));
  });
}

export function peerName(target: string): string {
  return redact(target.replace(/\?command=.*/, ''));
}

export function whyNotSent({ env, store, config, now }: Context, host: string, at: string): string | undefined {
  const notes = config.peers.filter((peer) => peer !== store.root).map((peer) => readPeerNote(env, store.root, peer));
  const direct = notes.filter((note) => note?.writers.includes(safeName(host)));
  const ways = direct.length > 0 ? direct : notes;
  const hasIt = (note: PeerNote | undefined): boolean =>
    millis(note?.sentUpTo) >= Math.min(millis(at), now() - 1) ||
    (isLive(note, now()) && millis(note?.sentUpTo) >= millis(note?.syncedAt));
  if (ways.length === 0 || ways.some(hasIt)) return undefined;
  return `It has not left this host yet, so it does not count on ${host}. \`needs sync\` sends it.`;
}

/** What stands between the person's word from this host and an asker on another. */
export function obstaclesToAsker(context: Context, found: NeedWithRulings): Pick<NeedView, 'notTrusted' | 'notSent'> {
  const { need, rulings, remarks = [] } = found;
  const { host } = need.pane;
  const last = [...rulings, ...remarks]
    .filter((each) => each.by === 'person')
    .sort(by(({ at }) => millis(at)))
    .at(-1);
  const isSeen = last && (need.seenRuling?.includes(last.id) || need.seenComments?.includes(last.id));
  const isOurs = last?.host === context.store.host && !isSeen;
  // An open need says so beforehand.
  if (!isOurs && needStateOf(found).status !== 'open') return {};
  const notSent = isOurs && whyNotSent(context, host, last.at);
  if (publishedKey(context, host)?.trustsStore || isTrustedBy(context, host)) return notSent ? { notSent } : {};
  // The pairing command needs our key in the store, and no tick may have published it yet.
  orNothing(() => publishKey(context));
  const notTrusted = `${unpairedSentence(host)} After a sync, run this on ${host}: ${pairingCommand(context)}`;
  return { notTrusted, ...(notSent && { notSent }) };
}
