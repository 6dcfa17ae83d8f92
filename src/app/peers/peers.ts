import { basename, dirname } from 'node:path';
import { assertPerson } from '../../domain/caller';
import { NeedsError, orNothing } from '../../domain/errors';
import { same } from '../../domain/hash';
import { shellWord } from '../../domain/text/shell-words';
import { leaveRemote, remoteAt } from '../../peers/git/keys';
import { type Carrier, carrierOf, configuredTarget, targetOfEntry, withoutPassword } from '../../peers/peer';
import { readYaml } from '../../store/codec/read-yaml';
import { safeName } from '../../system/files/rooted-files';
import { applyEdits, readUserFile, setupStateFile } from '../../system/settings/user-file';
import { isLive, readPeerNote } from '../../system/state/notes';
import { loadConfig } from '../context/config';
import type { Context } from '../context/context';
import { addressOf, isSamePeer, typedTarget } from '../sync/typed-target';
import { listTrust } from '../trust/keys';
import { withItem, withoutItem } from './edit-list';

export interface PeerView {
  target: string;
  carrier: Carrier;
  /** A link keeps it in step at this moment. */
  live: boolean;
  /** The last try failed, or its link has gone quiet. */
  failing: boolean;
  /** The hosts that work there, as far as a sync has shown. */
  hosts: string[];
  lastSuccess: string | null;
  /** It is kept after the peer has come back. */
  lastFailure: { at: string; cause: string } | null;
}

export function viewOfPeer({ env, store, now }: Context, target: string): PeerView {
  const note = readPeerNote(env, store.root, target);
  const live = isLive(note, now());
  return {
    target,
    carrier: carrierOf(target),
    live,
    failing: Boolean(note?.failure) || (note?.liveUntil !== undefined && !live),
    hosts: note?.writers ?? [],
    lastSuccess: note?.syncedAt ?? null,
    lastFailure: note?.lastFailure ?? null,
  };
}

/** From this machine's notes alone: it reaches for no peer. */
export function listPeers(context: Context): PeerView[] {
  return [...new Set(context.config.peers)].map((target) => viewOfPeer(context, target));
}

function settingsIn(text: string): { entries: string[]; others: object } {
  const { peers, ...others } = (readYaml(text) ?? {}) as { peers?: unknown[] | null };
  return { entries: (peers ?? []).map(String), others };
}

/** Takes the entries that `isDropped` picks out of the config's `peers`, and adds one. It gives the config's path. */
export function editPeers({ env, caller }: Context, isDropped: (target: string) => boolean, added?: string): string {
  const path = loadConfig(env, caller.cwd).file;
  const file = readUserFile(path);
  const { entries, others } = settingsIn(file.text);
  const drops = entries.map((entry) => isDropped(configuredTarget(entry, dirname(path), env)));
  const longer = added === undefined ? file.text : withItem(file.text, 'peers', added);
  const text = drops.reduceRight((all, drop, index) => (drop ? withoutItem(all, 'peers', index) : all), longer);
  const wanted = { entries: entries.filter((_, index) => !drops[index]).concat(added ?? []), others };
  if (!orNothing(() => same(settingsIn(text), wanted))) {
    const hint = `Set this there by hand: peers: ${JSON.stringify(wanted.entries.map(withoutPassword))}`;
    throw new NeedsError('fault', `The config ${path} is laid out in a way that cannot be edited safely.`, hint);
  }
  applyEdits([{ file, text, backupAs: setupStateFile(env, basename(path)) }], false);
  // Reading the config has brought back any password that this entry replaces.
  if (added) targetOfEntry(added);
  return path;
}

export interface Removed {
  removed: string[];
  config: string;
  notes: string[];
}

/** What the person may still want to undo. Trust stays, as another peer may still bring that host's records. */
function notesOn(context: Context, target: string): string[] {
  const { hosts } = viewOfPeer(context, target);
  if (carrierOf(target) !== 'ssh') return [];
  const trust = listTrust(context);
  return trust.hosts
    .filter(({ host }) => hosts.includes(safeName(host)))
    .flatMap(({ host, trusted, trustsThisHost }) => [
      `If ${host} is gone for good, run \`needs workspace mark ${shellWord(host)} stopped\`, or it shows as silent.`,
      ...(trustsThisHost
        ? [`${host} still trusts this host. To end that, run there: needs trust ${shellWord(trust.host)} --remove`]
        : []),
      ...(trusted ? [`This host still trusts ${host}. To end that: needs trust ${shellWord(host)} --remove`] : []),
    ]);
}

/** A host's name alone will do for its only peer. */
function peersNamed(context: Context, typed: string): string[] {
  const peers = [...new Set(context.config.peers)];
  const target = typedTarget(context, typed);
  const exact = peers.filter((known) => isSamePeer(known, target));
  if (exact.length > 0) return exact;
  const onHost = peers.filter((known) => addressOf(known)?.host === typed);
  if (onHost.length < 2) return onHost;
  throw new NeedsError(
    'ambiguous',
    `${typed} has ${onHost.length} peers.`,
    `Name one: ${onHost.map(shellWord).join(', ')}.`,
  );
}

/** Takes a peer out of the config. The records that came from it stay. */
export function removePeer(context: Context, typed: string): Removed {
  assertPerson(context.caller, 'remove a peer');
  const removed = peersNamed(context, typed);
  if (removed.length === 0)
    throw new NeedsError('not-found', `${withoutPassword(typed)} is not a peer.`, '`needs peer list` shows them.');
  const notes = removed.flatMap((target) => notesOn(context, target));
  const config = editPeers(context, (target) => removed.includes(target));
  for (const target of removed.filter((each) => carrierOf(each) === 'git')) {
    const keyFile = leaveRemote(remoteAt(target, context.env));
    if (keyFile) notes.push(`Its key stays in ${keyFile}`);
  }
  return { removed, config, notes };
}
