import { NeedsError } from '../../domain/errors';
import { shellWord } from '../../domain/text/shell-words';
import { formatAddress, parseAddress } from '../../peers/ssh/address';
import { keyFingerprint, setListedKey } from '../../system/keys';
import type { Context } from '../context/context';
import { addressOf, isSamePeer } from '../sync/typed-target';
import { ownFingerprint, pairingCommand, publishedKey, publishKey, trustHost } from '../trust/keys';
import { errorIn, type FarNeeds, findFarNeeds } from './far-needs';
import { FarShell } from './far-shell';

export interface SshChoices {
  /** Shell text that runs `needs` on the far host. */
  command?: string | undefined;
  trustBack?: boolean | undefined;
  /** A person is at the terminal, where ssh may ask about a host key or for a password. */
  mayPrompt?: boolean | undefined;
}

/** What this run granted. */
export interface Trust {
  /** The far host takes the person's word from this one. */
  trustsThisHost: boolean;
  /** This host takes the far one's. */
  trusted: boolean;
}

type Outcome = Trust & { notes: string[] };
type Sync = (context: Context, target: string) => void;

/** Two machines of one name would overwrite each other's health and sessions. */
function assertOtherName(context: Context, shell: FarShell, far: FarNeeds): void {
  if (far.host !== context.store.host || far.fingerprint === ownFingerprint(context)) return;
  const hint = 'Set `host` in the config of one of them, and add the peer again.';
  throw new NeedsError(
    'fault',
    `${shell.name} and this machine both go by the name ${far.host}. Nothing was saved.`,
    hint,
  );
}

/** A mistyped path would become an empty store, and show "all clear" while agents ask in the real one. */
function assertFolder(shell: FarShell): void {
  const { path } = shell.address;
  if (!path) return;
  const word = path.startsWith('~') ? `"$HOME"/${shellWord(path.slice(2))}` : shellWord(path);
  if (shell.runScript(`[ -d ${word} ]`).status === 0) return;
  const hint = 'Leave the path out for the store that `needs` uses there. For a new store, make the folder first.';
  throw new NeedsError('fault', `${shell.name} has no folder ${path}. Nothing was saved.`, hint);
}

/** Each side checks the key in its store against a fingerprint that came through ssh. */
function exchangeTrust(
  context: Context,
  shell: FarShell,
  far: FarNeeds,
  trustBack: boolean,
  sync: () => void,
): Outcome {
  const { path } = shell.address;
  const dir = path ? ` ${shellWord(`--dir=${path}`)}` : '';
  const { status, stdout, stderr } = shell.run(`${pairingCommand(context, far.command)}${dir} --json`);
  if (status !== 0) {
    const why = errorIn(stdout) ?? stderr.trim();
    const note = `No trust was granted: ${why} For your word from here to count on ${far.host}, run there: ${pairingCommand(context)}`;
    return { trustsThisHost: false, trusted: false, notes: [note] };
  }
  sync();
  const { publicKey } = publishedKey(context, far.host) ?? {};
  if (publicKey && keyFingerprint(publicKey) === far.fingerprint)
    setListedKey(context.env, 'known', far.host, publicKey);
  if (trustBack) {
    trustHost(context, far.host, far.fingerprint);
    sync();
  }
  const notes = [
    `${far.host} now trusts this host: your rulings, answers and replies from here count there.`,
    trustBack
      ? `This host now trusts ${far.host}: whoever holds its key speaks for you here.`
      : `What you say on ${far.host} does not count here, unless you add it with --trust-back.`,
    `Run \`needs setup\` on ${far.host} too, if you have not: without it, its sessions cannot be checked from here.`,
  ];
  return { trustsThisHost: true, trusted: trustBack, notes };
}

function link(context: Context, shell: FarShell, target: string, choices: SshChoices, sync: Sync): Outcome {
  const { address } = shell;
  const targetWith = (command: string | undefined): string =>
    command === undefined ? target : formatAddress({ ...address, command: command === 'needs' ? undefined : command });
  if (!shell.isOffered) {
    sync(context, targetWith(choices.command));
    const note = `${shell.name} gives no shell, so no trust was granted. For your word from here to count on it, run there: ${pairingCommand(context)}`;
    const back = choices.trustBack
      ? ['For your word from there to count here, run `needs trust HOST` with its name.']
      : [];
    return { trustsThisHost: false, trusted: false, notes: [note, ...back] };
  }
  assertFolder(shell);
  const saved = context.config.peers.find((known) => isSamePeer(known, target));
  const far = findFarNeeds(shell, choices.command ?? address.command, saved ? addressOf(saved)?.command : undefined);
  assertOtherName(context, shell, far);
  const syncNow = (): void => sync(context, targetWith(far.command));
  syncNow();
  const outcome = exchangeTrust(context, shell, far, choices.trustBack === true, syncNow);
  return { ...outcome, notes: [...far.notes, ...outcome.notes] };
}

export function addOverSsh(context: Context, target: string, choices: SshChoices, sync: Sync): Outcome {
  if (choices.command?.trim() === '')
    throw new NeedsError('usage', '--command is empty.', 'Name `needs` on the other side, or leave the flag out.');
  const shell = new FarShell(context.env, parseAddress(target));
  try {
    shell.connect(choices.mayPrompt === true);
    publishKey(context);
    const outcome = link({ ...context, env: shell.env }, shell, target, choices, sync);
    if (!shell.needsPrompt) return outcome;
    const note = `ssh had to ask you to log in, and the link never prompts: ${shell.name} stays out of reach until \`ssh-add\` or \`ssh-copy-id\` lets you in without asking.`;
    return { ...outcome, notes: [...outcome.notes, note] };
  } finally {
    shell.close();
  }
}
