import { assertPerson } from '../../domain/caller';
import { asNeedsError, NeedsError } from '../../domain/errors';
import { shellWord } from '../../domain/text/shell-words';
import { plural } from '../../domain/text/words';
import { type GitChoices, type Joined, joinRemote } from '../../peers/git/join';
import { KEY_VARIABLE } from '../../peers/git/keys';
import { type Carrier, carrierOf } from '../../peers/peer';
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
import { addOverSsh, type Granted, type SshChoices } from './add-ssh';
import { editPeers, viewOfPeer } from './peers';

/** With the ways to join that only a folder or a git remote has. */
interface Outcome extends Granted {
  hosts?: KnownHost[];
  /** The command by which another host trusts this one. */
  pair?: string;
  /** The command by which another machine shares a git remote. */
  command?: string;
  /** `null` for a plain remote. */
  key?: string | null;
}

export interface AddedPeer extends Outcome {
  target: string;
  carrier: Carrier;
  config: string;
  /** False where the config had it already. */
  added: boolean;
  /** How many records came and went. */
  received: number;
  sent: number;
}

/** Syncs with one peer as often as it is asked to, and saves the peer once a sync has worked. */
class Adding {
  readonly result = { target: '', config: '', added: false };
  readonly received = new Set<string>();
  readonly sent = new Set<string>();

  sync(context: Context, target: string): void {
    const [peer] = syncStore(context, [target], { waitsToPush: true }).peers;
    const isSaved = this.result.target === target;
    if (peer?.error) {
      const { message, hint } = peer.error;
      // A git remote's key has been saved by now, as the remote may have records under it.
      const unsaved = carrierOf(target) === 'git' ? 'Add it again to finish.' : 'Nothing was saved.';
      throw new NeedsError(
        'fault',
        `${message} ${isSaved ? 'The peer was saved: add it again to finish.' : unsaved}`,
        hint,
      );
    }
    for (const file of peer?.received ?? []) this.received.add(file);
    for (const file of peer?.sent ?? []) this.sent.add(file);
    if (isSaved) return;
    const added = !context.config.peers.includes(target);
    const isReplaced = (known: string): boolean => known !== target && isSamePeer(known, target);
    Object.assign(this.result, { target, added, config: editPeers(context, isReplaced, added ? target : undefined) });
  }
}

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

function addPlain(context: Context, target: string, adding: Adding): Outcome {
  // A peer that cannot be synced must leave no store behind, so a missing one gets its key in a second sync.
  if (storeExists(context.store)) publishKey(context);
  adding.sync(context, target);
  if (publishKey(context)) adding.sync(context, target);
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

function addOverGit(context: Context, target: string, choices: GitChoices, adding: Adding): Outcome {
  const { store, env, warn } = context;
  let joined: Joined;
  try {
    joined = joinRemote(target, { store, env, onWait: warn }, choices);
  } catch (error) {
    const { code, message, hint } = asNeedsError(error);
    throw new NeedsError(code, `${message} Nothing was saved.`, hint);
  }
  const { key = null } = joined;
  const command = `needs peer add ${shellWord(target)} ${key ? `--key ${key}` : '--plain'}`;
  const { notes, ...trust } = addPlain(context, target, adding);
  return { ...trust, key, command, notes: [...notesOnGit(joined, command), ...notes] };
}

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
  const adding = new Adding();
  const { notes, ...trust } =
    carrier === 'ssh'
      ? addOverSsh(context, target, choices, (through, saved) => adding.sync(through, saved))
      : carrier === 'git'
        ? addOverGit(context, target, choices, adding)
        : addPlain(context, target, adding);
  if (!viewOfPeer(context, adding.result.target).live)
    notes.push('It is live while `needs link`, the inbox or `needs serve` runs. `needs setup service` keeps it so.');
  return { ...adding.result, carrier, received: adding.received.size, sent: adding.sent.size, ...trust, notes };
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
