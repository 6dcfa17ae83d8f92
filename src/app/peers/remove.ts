import { NeedsError } from '../../domain/errors';
import { assertPerson } from '../../domain/rulings/authority';
import { shellWord } from '../../domain/text/shell-words';
import { leaveRemote, remoteAt } from '../../peers/git/keys';
import { carrierOf } from '../../peers/target';
import { safeName } from '../../store/files/safe-name';
import type { Context } from '../context/context';
import { addressOf, isSamePeer, typedTarget } from '../sync/typed-target';
import { listTrust } from '../trust/keys';
import { editPeers } from './config';
import { viewOfPeer } from './list';

export interface Removed {
  removed: string[];
  config: string;
  notes: string[];
}

/** What the peer leaves behind. Trust is a host's, and other peers may still carry its records. */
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
    throw new NeedsError('not-found', `${typed} is not a peer.`, '`needs peer list` shows them.');
  const notes = removed.flatMap((target) => notesOn(context, target));
  const config = editPeers(context, (target) => removed.includes(target));
  for (const target of removed.filter((each) => carrierOf(each) === 'git')) {
    const keyFile = leaveRemote(remoteAt(target, context.env));
    if (keyFile) notes.push(`Its key stays in ${keyFile}`);
  }
  return { removed, config, notes };
}
