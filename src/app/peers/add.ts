import { NeedsError } from '../../domain/errors';
import { assertPerson } from '../../domain/rulings/authority';
import { shellWord } from '../../domain/text/shell-words';
import { type Carrier, carrierOf } from '../../peers/target';
import type { Context } from '../context/context';
import { syncStore } from '../sync/sync';
import { isSamePeer, typedTarget } from '../sync/typed-target';
import { addOverSsh, type SshChoices, type Trust } from './add-ssh';
import { editPeers } from './config';
import { viewOfPeer } from './list';

export interface AddedPeer extends Trust {
  target: string;
  carrier: Carrier;
  config: string;
  /** False where the config had it already. */
  added: boolean;
  /** How many records came and went. */
  received: number;
  sent: number;
  notes: string[];
}

/** Syncs with one peer as often as it is asked to, and saves the peer once a sync has worked. */
class Adding {
  readonly result = { target: '', config: '', added: false };
  readonly received = new Set<string>();
  readonly sent = new Set<string>();

  sync(context: Context, target: string): void {
    const [peer] = syncStore(context, [target]).peers;
    const isSaved = this.result.target === target;
    if (peer?.error) {
      const { message, hint } = peer.error;
      throw new NeedsError(
        'fault',
        `${message} ${isSaved ? 'The peer was saved: add it again to finish.' : 'Nothing was saved.'}`,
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

function addPlain(context: Context, target: string, adding: Adding): Trust & { notes: string[] } {
  adding.sync(context, target);
  const notes = [
    ...(carrierOf(target) === 'git'
      ? [
          `Asks, their diffs, rulings and dialogs go to that remote and stay in its history. Whoever can read it reads them, and whoever can push to it can rule: keep it private.`,
        ]
      : []),
    `No trust was granted. To answer another host's dialogs from here, run there: needs trust ${shellWord(context.store.host)}`,
  ];
  return { trustsThisHost: false, trusted: false, notes };
}

/** Tries a peer, saves it in the config, and syncs. A peer that cannot be synced is not saved. */
export function addPeer(context: Context, typed: string, choices: SshChoices): AddedPeer {
  assertPerson(context.caller, 'add a peer');
  const target = typedTarget(context, typed);
  const carrier = carrierOf(target);
  if (carrier !== 'ssh' && (choices.command !== undefined || choices.trustBack)) {
    const what = carrier === 'git' ? 'a git remote' : 'a folder';
    throw new NeedsError(
      'usage',
      `--command and --trust-back are for an ssh host, and ${target} is ${what}.`,
      'Leave them out.',
    );
  }
  if (target === context.store.root) throw new NeedsError('usage', `${target} is this store.`, 'Name another one.');
  const adding = new Adding();
  const { notes, ...trust } =
    carrier === 'ssh'
      ? addOverSsh(context, target, choices, (through, saved) => adding.sync(through, saved))
      : addPlain(context, target, adding);
  if (!viewOfPeer(context, adding.result.target).live)
    notes.push('It is live while `needs link`, the inbox or `needs serve` runs. `needs setup service` keeps it so.');
  return { ...adding.result, carrier, received: adding.received.size, sent: adding.sent.size, ...trust, notes };
}
