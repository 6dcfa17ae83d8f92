// The commands that join machines: `peer`, `trust`, `link` and `serve-peer`.
import { Option } from 'commander';
import { isTerminal, STDIN } from '../../../app/io/streams';
import type { LinkEvent } from '../../../app/link/keep-live';
import { type LinkMode, linkUntilStopped } from '../../../app/link/link';
import { servePeer } from '../../../app/link/serve-peer';
import { type AddedPeer, addPeer, fetchOfferedKey, pairWith } from '../../../app/peers/add';
import { listPeers, type PeerView, type Removed, removePeer } from '../../../app/peers/peers';
import { openContext } from '../../../app/startup/open-context';
import { distrustHost, type KnownHost, listTrust, type TrustReport } from '../../../app/trust/keys';
import { NeedsError, orNothing, Refused } from '../../../domain/errors';
import { visible } from '../../../domain/text/visible';
import { plural } from '../../../domain/text/words';
import { iso } from '../../../domain/time';
import { assertTerminal, type Cli, type Define, defaultTo, EXIT, example, prompt, subcommand } from '../cli';

const TARGET_HELP =
  'a folder; an ssh host as gpu1, me@gpu1:path or ssh://me@gpu1:2222/path; or a git remote as git+URL';

function peerLines({ target, live, failing, lastSuccess, lastFailure }: PeerView): string[] {
  return [
    `${target}  ${live ? 'live' : failing ? 'out of reach' : 'not live'}`,
    `  last success: ${lastSuccess ?? 'never'}`,
    `  last failure: ${lastFailure ? `${lastFailure.at}  ${lastFailure.cause}` : 'none'}`,
  ];
}

function addedLines({ target, config, added, received, sent, notes }: AddedPeer): string[] {
  const outcome = added ? `Added ${target} to ${config}.` : `${target} is a peer already.`;
  return [outcome, `Received ${plural(received, 'record')}, and sent ${sent}.`, ...notes].map(visible);
}

function removedLines({ removed, config, notes }: Removed): string[] {
  return [...removed.map((target) => `Removed ${target} from ${config}.`), ...notes].map(visible);
}

export const definePeer: Define = (group, cli) => {
  const samples = ['needs peer add gpu1', 'needs peer add git+git@example.com:me/needs-store.git'];
  const list = (): void => {
    const peers = listPeers(cli.context());
    const none = 'No peer is configured. `needs peer add HOST` links another machine.';
    cli.report({ peers }, peers.length > 0 ? peers.flatMap(peerLines) : [none]);
  };
  subcommand(group, 'add', 'Try a peer, save it in the config, and sync with it', ...samples)
    .argument('<target>', TARGET_HELP)
    .option('--command <command>', 'how to run `needs` on the ssh host, where it is not found by itself')
    .option('--trust-back', 'let what you say on the ssh host count here too')
    .option('--key <key>', "the git remote's key, which the first `peer add` printed (or set NEEDS_GIT_KEY)")
    .option('--plain', 'do not encrypt what goes to the git remote')
    .action((target: string, flags: { command?: string; trustBack?: boolean; key?: string; plain?: boolean }) =>
      cli.report(addPeer(cli.context(), target, { ...flags, mayPrompt: isTerminal(STDIN) }), addedLines),
    );
  const listing = "Show each peer's last success and failure, and whether it is live";
  subcommand(group, 'list', listing, 'needs peer list').action(list);
  subcommand(group, 'remove', 'Take a peer out of the config', 'needs peer remove gpu1')
    .argument('<target>', 'the peer, as it was added or as `needs peer list` shows it')
    .action((target: string) => cli.report(removePeer(cli.context(), target), removedLines));
  defaultTo(example(group, ...samples), list);
};

function hostLine({ host, fingerprint, trusted, changed, trustsThisHost }: KnownHost): string {
  const here = changed ? 'ITS KEY HAS CHANGED, and is not trusted' : trusted ? 'trusted' : 'not trusted';
  return `  ${host}  ${fingerprint}  ${here}; ${trustsThisHost ? 'trusts' : 'does not trust'} this host`;
}

function trustLines({ host, fingerprint, hosts }: TrustReport): string[] {
  const others = hosts.length > 0 ? ['Other hosts:', ...hosts.map(hostLine)] : ['No other host has published a key.'];
  return [`This host, ${host}: ${fingerprint}`, ...others].map(visible);
}

/** As ssh does: it takes "yes", or the fingerprint pasted from the other host. */
async function askForFingerprint(cli: Cli, host: string, fingerprint: string): Promise<string> {
  assertTerminal(`Run \`needs trust\` on ${host}, and give what it prints as --fingerprint.`);
  cli.say(
    `The key of ${host} has the fingerprint ${fingerprint}.`,
    'Check that `needs trust` prints the same there. Whoever holds that key speaks for you on this host.',
  );
  const typed = await prompt('Trust it (yes/no/[fingerprint])? ');
  if (/^(n|no|)$/i.test(typed)) throw new Refused(`${host} was not trusted.`, 'Nothing was changed.');
  return /^yes$/i.test(typed) ? fingerprint : typed;
}

export const defineTrust: Define = (command, cli) => {
  example(command, 'needs trust', 'needs trust laptop --fingerprint SHA256:…')
    .argument(
      '[host]',
      'the host from which your rulings, answers and replies are to count here; without it, the keys are listed',
    )
    .option('--fingerprint <fingerprint>', 'what `needs trust` prints on that host')
    .option('--remove', 'stop trusting it')
    .action(async (host: string | undefined, { fingerprint, remove }: { fingerprint?: string; remove?: boolean }) => {
      const context = cli.context();
      if (host === undefined && (remove || fingerprint))
        throw new NeedsError('usage', 'The host is missing.', 'Name it: needs trust HOST.');
      if (host === undefined) return cli.report(listTrust(context), trustLines);
      if (remove) return cli.report(distrustHost(context, host), trustLines);
      const offered = fetchOfferedKey(context, host);
      const given = fingerprint ?? (await askForFingerprint(cli, host, offered.fingerprint));
      cli.report(pairWith(context, host, given), trustLines);
    });
};

function linkWords(event: LinkEvent): string {
  switch (event.type) {
    case 'live':
      return `${event.peer} is live.`;
    case 'removed':
      return `${event.peer} has left the config.`;
    case 'lost':
      return `${event.peer} is out of reach, and will be tried again: ${event.message} ${event.hint}`;
    case 'waiting':
      return 'Another link is running for this store. This one takes over when it ends.';
    case 'no-peers':
      return 'No peer is configured yet. `needs peer add HOST` adds one, and this link takes it up.';
    case 'problem':
      return `${event.message} The link goes on with the settings that it had.`;
  }
}

export const defineLink: Define = (command, cli) => {
  example(command, 'needs link')
    .addOption(new Option('--tethered', 'stop when stdin ends').hideHelp())
    .addOption(new Option('--only <target>', 'serve one peer for the link that starts this').hideHelp())
    .action((mode: LinkMode) => {
      // No meter of progress: its lines would mix with these.
      const options = { ...cli.contextOptions(), onProgress: undefined };
      return linkUntilStopped(options, mode, (event) => {
        const at = iso(Date.now());
        // A reader that has gone must not stop the link.
        orNothing(() => cli.report({ at, ...event }, [`${at} ${linkWords(event)}`]));
      });
    });
};

export const defineServePeer: Define = (command, cli) => {
  example(command, 'restrict,command="needs serve-peer" ssh-ed25519 AAAA…   # in ~/.ssh/authorized_keys').action(
    async () => {
      if (!(await servePeer(() => openContext(cli.contextOptions({ quiet: true })), cli.contextOptions())))
        process.exitCode = EXIT.fault;
    },
  );
};
