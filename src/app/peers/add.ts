import { assertPerson } from '../../domain/caller';
import { asNeedsError, NeedsError } from '../../domain/errors';
import { shellWord } from '../../domain/text/shell-words';
import { plural } from '../../domain/text/words';
import { type GitChoices, type Joined, joinRemote } from '../../peers/git/join';
import { KEY_VARIABLE } from '../../peers/git/keys';
import { type Carrier, carrierOf, entryOf } from '../../peers/peer';
import { liveNeeds } from '../../store/index/needs';
import { storeExists } from '../../store/store';
import type { Context } from '../context/context';
import { passOn, syncStore } from '../sync/sync';
import { isSamePeer, typedTarget } from '../sync/typed-target';
import {
  type KnownHost,
  listTrust,
  offeredKey,
  pairingCommand,
  publishedKey,
  publishKey,
  type TrustReport,
  trustHost,
} from '../trust/keys';
import { addOverSsh, type Granted, type SshChoices, type Sync } from './add-ssh';
import { editPeers, viewOfPeer } from './peers';

export interface AddedPeer extends Granted {
  target: string;
  carrier: Carrier;
  config: string;
  /** False where the config had it already. */
  added: boolean;
  /** How many records came and went. */
  received: number;
  sent: number;
  /** For a folder or a git remote: the other hosts there, and the command by which one of them trusts this one. */
  hosts?: KnownHost[];
  pair?: string;
  /** For a git remote: the command by which another machine shares it, and its key, which is `null` for a plain one. */
  command?: string;
  key?: string | null;
}

type Outcome = Granted & Partial<AddedPeer>;

/** Only ssh proves whose key is whose. For a folder or a remote, the person brings the fingerprint over by hand. */
function pairingNotes(hosts: KnownHost[], pair: string): string[] {
  const lines = hosts.map(
    ({ host, trusted, trustsThisHost }) =>
      `  ${host}: ${trusted ? 'trusted' : 'not trusted'} here; ${trustsThisHost ? 'trusts' : 'does not trust'} this host`,
  );
  const others = hosts.length > 0 ? ['The other hosts there:', ...lines] : ['No other host has joined it yet.'];
  if (hosts.length > 0 && hosts.every(({ trustsThisHost }) => trustsThisHost)) return others;
  return [
    ...others,
    'No trust was granted. If you will rule, answer or reply from this machine, run this on each host that has agents:',
    `  ${pair}`,
  ];
}

function addPlain(context: Context, target: string, sync: Sync): Outcome {
  // A peer that cannot be synced must leave no store behind, so a missing one gets its key in a second sync.
  if (storeExists(context.store)) publishKey(context);
  sync(context, target);
  if (publishKey(context)) sync(context, target);
  const [{ hosts }, pair] = [listTrust(context), pairingCommand(context)];
  return { trustsThisHost: false, trusted: false, hosts, pair, notes: pairingNotes(hosts, pair) };
}

function notesOnGit({ key, upgraded }: Joined, command: string): string[] {
  const notes = [
    key
      ? `All that goes to that remote is encrypted. Whoever has the key can read it, so keep this private. On each other machine, run this, or set ${KEY_VARIABLE} to the key:`
      : 'Asks, their diffs, rulings and dialogs go to that remote unencrypted, and stay in its history: keep it private. On each other machine, run:',
    `  ${command}`,
  ];
  if (!upgraded) return notes;
  const { strays } = upgraded;
  notes.push(
    'The remote has a new layout. The other machines sync with it again once they are upgraded and have run that.',
  );
  if (strays.length > 0)
    notes.push(
      `Left behind in its history, as no record has such a name: ${plural(strays.length, 'file')}, such as ${strays[0]}`,
    );
  if (key)
    notes.push(
      'Its history still holds the earlier records in clear text. To drop them, delete the branch `needs` there, and run `needs sync --refill`.',
    );
  return notes;
}

function addOverGit(context: Context, target: string, sync: Sync, choices: GitChoices): Outcome {
  let joined: Joined;
  try {
    joined = joinRemote(target, context, choices);
  } catch (error) {
    const { code, message, hint } = asNeedsError(error);
    throw new NeedsError(code, `${message} Nothing was saved.`, hint);
  }
  const { key = null } = joined;
  const command = `needs peer add ${shellWord(target)} ${key ? `--key ${key}` : '--plain'}`;
  const { notes, ...trust } = addPlain(context, target, sync);
  return { ...trust, key, command, notes: [...notesOnGit(joined, command), ...notes] };
}

const ADD = { ssh: addOverSsh, git: addOverGit, directory: addPlain };

function assertFlagsFit(target: string, { command, trustBack, key, plain }: SshChoices & GitChoices): void {
  const carrier = carrierOf(target);
  const what = { ssh: 'an ssh host', git: 'a git remote', directory: 'a folder' };
  const misplaced = (flags: string, isFor: Carrier): NeedsError =>
    new NeedsError('usage', `${flags} are for ${what[isFor]}, and ${target} is ${what[carrier]}.`, 'Leave them out.');
  if (carrier !== 'ssh' && (command !== undefined || trustBack)) throw misplaced('--command and --trust-back', 'ssh');
  if (carrier !== 'git' && (key !== undefined || plain)) throw misplaced('--key and --plain', 'git');
  if (key !== undefined && plain) throw new NeedsError('usage', 'A plain remote has no key.', 'Pass --key or --plain.');
}

/** Tries a peer, saves it in the config, and syncs. A peer that cannot be synced is not saved. */
export function addPeer(context: Context, typed: string, choices: SshChoices & GitChoices): AddedPeer {
  assertPerson(context.caller, 'add a peer');
  const target = typedTarget(context, typed);
  const carrier = carrierOf(target);
  assertFlagsFit(target, choices);
  if (target === context.store.root) throw new NeedsError('usage', `${target} is this store.`, 'Name another one.');
  let saved = { target: '', config: '', added: false };
  const [received, sent] = [new Set<string>(), new Set<string>()];
  const sync: Sync = (through, reached) => {
    const [peer] = syncStore(through, [reached], { waitsToPush: true }).peers;
    const isSaved = saved.target === reached;
    if (peer?.error) {
      // A git remote's key has been saved by now, as the remote may have records under it.
      const unsaved = carrier === 'git' ? 'Add it again to finish.' : 'Nothing was saved.';
      const outcome = isSaved ? 'The peer was saved: add it again to finish.' : unsaved;
      throw new NeedsError('fault', `${peer.error.message} ${outcome}`, peer.error.hint);
    }
    for (const file of peer?.received ?? []) received.add(file);
    for (const file of peer?.sent ?? []) sent.add(file);
    if (isSaved) return;
    const added = !context.config.peers.includes(reached);
    // An entry with a password is written again, as that may be a new one.
    const entry = added || entryOf(reached) !== reached ? entryOf(reached) : undefined;
    const isReplaced = (known: string): boolean => (known !== reached || !!entry) && isSamePeer(known, reached);
    saved = { target: reached, config: editPeers(context, isReplaced, entry), added };
  };
  const { notes, ...outcome } = ADD[carrier](context, target, sync, choices);
  if (!viewOfPeer(context, saved.target).live)
    notes.push('It is live while `needs link`, the inbox or `needs serve` runs. `needs setup service` keeps it so.');
  return { ...saved, carrier, received: received.size, sent: sent.size, ...outcome, notes };
}

/** As `offeredKey`. A host that has just joined has its key at a peer, so that is fetched first. */
export function fetchOfferedKey(context: Context, host: string): ReturnType<typeof offeredKey> {
  if (context.caller.role === 'person' && context.config.peers.length > 0 && !publishedKey(context, host))
    syncStore(context);
  return offeredKey(context, host);
}

/** Trusts a host. All that the person has said there counts from now on, and may be news to an agent here. */
export function pairWith(context: Context, host: string, fingerprint: string): TrustReport {
  const report = trustHost(context, host, fingerprint);
  passOn(context, liveNeeds(context.store, context.now(), { onProgress: context.onProgress }));
  return report;
}
