import { removeIfThere } from '../../system/files/atomic-write';
import type { Local } from '../peer';
import { type Branch, isEncrypted, newBranch, openBranch, openEncrypted, tamperingAt } from './branch';
import { cloneFor, fetchTip, remoteTip } from './clone';
import { blockOn, type Clone, type Steps } from './commands';
import {
  type Access,
  accessTo,
  addCommand,
  keyFile,
  PLAIN,
  parseKey,
  readKeyFile,
  remoteFault,
  saveKeyFile,
} from './keys';
import { newKey, OLD_LAYOUT } from './layout';
import { Mirror } from './mirror';
import { type Attempt, push, retrying } from './push';
import { forgetVerified } from './verified';

// The part of `peer add` that comes before its sync: it decides how this host reads and writes a git remote. It alone
// makes or saves a key. Of two machines that both find the remote empty, the one whose push arrives has made the key.

export interface GitChoices {
  key?: string | undefined;
  plain?: boolean | undefined;
}

export interface Joined extends Attempt {
  /** Nothing for a plain remote. */
  key?: string | undefined;
  /** Set where a branch of release 1.1 was laid out anew: the files on it that were no records, and were left behind. */
  upgraded?: { strays: readonly string[] };
}

/** A new key's file has this ending until its first push is known to have arrived, so that a kill cannot lose it. */
const PENDING = '.new';

type Joiner = Pick<Local, 'store' | 'env'> & { warn(message: string): void };

/** Makes the first commit of the new layout. It carries over the records of `old`, byte for byte. */
function* layOut(clone: Clone, { store }: Joiner, old: Branch | undefined, key: string | undefined): Steps<Joined> {
  const branch = newBranch(key, old?.tip);
  const mirror = new Mirror(clone, old ?? branch, store.host);
  mirror.unpack(yield* mirror.fetch());
  const { strays } = mirror.state;
  const { commit, ...attempt } = yield* push(clone, { branch, edits: mirror.edits(mirror.records(), branch) });
  if (!commit) return attempt;
  mirror.pushed(commit, branch.layout);
  return { key, ...(old && { upgraded: { strays } }) };
}

function* joinPlain(clone: Clone, joiner: Joiner, tip: string): Steps<Joined> {
  if (tip !== '' && (yield* isEncrypted(clone, tip))) {
    const hint = 'Leave --plain out, and pass its key with --key where this host has none.';
    throw remoteFault(clone, 'is encrypted, and --plain does not undo that.', hint);
  }
  forgetVerified(clone);
  const found = tip === '' ? undefined : yield* openBranch(clone, tip, { keys: [], isPlain: true });
  return found && found.layout !== OLD_LAYOUT ? {} : yield* layOut(clone, joiner, found, undefined);
}

function* joinEncrypted(clone: Clone, joiner: Joiner, tip: string, access: Access): Steps<Joined> {
  const pendingFile = keyFile(clone) + PENDING;
  const pending = readKeyFile(pendingFile);
  // An earlier run's push may have arrived unconfirmed.
  const ours = tip !== '' && pending ? yield* openEncrypted(clone, tip, [pending]) : undefined;
  if (!ours) removeIfThere(pendingFile);
  const found = ours ?? (tip === '' ? undefined : yield* openBranch(clone, tip, access));
  if (found?.tamperedAt) throw tamperingAt(clone, found.tamperedAt);
  if (found?.key) return { key: found.key };
  if (found && found.layout !== OLD_LAYOUT) {
    if (access.isPlain) return {};
    const hint = `If you set it up so, run \`${addCommand(clone)} --plain\`. To encrypt it, delete its branch \`needs\`, and add it again.`;
    throw remoteFault(clone, 'is not encrypted.', hint);
  }
  const key = access.keys[0] ?? newKey();
  if (access.keys.length === 0) saveKeyFile(pendingFile, key);
  try {
    return yield* layOut(clone, joiner, found, key);
  } catch (error) {
    if ((yield* remoteTip(clone)) === tip) removeIfThere(pendingFile);
    throw error;
  }
}

/** Saves the key, or the opt-out, once it has been seen to fit the remote. An empty or old branch is laid out first. */
export function joinRemote(target: string, joiner: Joiner, choices: GitChoices): Joined {
  const clone = cloneFor(target, joiner);
  const given = choices.key === undefined ? undefined : { keys: [parseKey(choices.key, '--key')], isPlain: false };
  function* attempt(): Steps<Joined> {
    // Read under the clone's lock, as another `peer add` here may be making the key.
    const access = choices.plain ? undefined : (given ?? accessTo(clone));
    const tip = yield* fetchTip(clone);
    const joined = access ? yield* joinEncrypted(clone, joiner, tip, access) : yield* joinPlain(clone, joiner, tip);
    if (joined.delayMs || joined.isRaceLost) return joined;
    saveKeyFile(keyFile(clone), joined.key ?? PLAIN);
    removeIfThere(keyFile(clone) + PENDING);
    return joined;
  }
  return blockOn(clone, retrying(clone, attempt, joiner.warn));
}
