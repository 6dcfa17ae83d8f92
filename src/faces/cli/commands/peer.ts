import { isTerminal, STDIN } from '../../../app/io/streams';
import { type AddedPeer, addPeer } from '../../../app/peers/add';
import { listPeers, type PeerView } from '../../../app/peers/list';
import { type Removed, removePeer } from '../../../app/peers/remove';
import { plural } from '../../../domain/text/words';
import { visible } from '../../terminal/text';
import { type Define, defaultTo, example } from '../define';

const TARGET_HELP =
  'a folder; an ssh host as gpu1, me@gpu1:path or ssh://me@gpu1:2222/path; or a git remote as git+URL';

function peerLines({ target, live, failing, lastSuccess, lastFailure }: PeerView): string[] {
  return [
    `${target}  ${live ? 'live' : failing ? 'out of reach' : 'not live'}`,
    `  last success: ${lastSuccess ?? 'never'}`,
    `  last failure: ${lastFailure ? `${lastFailure.at}  ${lastFailure.cause}` : 'none'}`,
  ];
}

function drawList({ peers }: { peers: PeerView[] }): string[] {
  if (peers.length === 0) return ['No peer is configured. `needs peer add HOST` links another machine.'];
  return peers.flatMap(peerLines).map(visible);
}

function drawAdded({ target, config, added, received, sent, notes }: AddedPeer): string[] {
  return [
    added ? `Added ${target} to ${config}.` : `${target} is a peer already.`,
    `Received ${plural(received, 'record')}, and sent ${sent}.`,
    ...notes,
  ].map(visible);
}

function drawRemoved({ removed, config, notes }: Removed): string[] {
  return [...removed.map((target) => `Removed ${target} from ${config}.`), ...notes].map(visible);
}

export const define: Define = (group, cli) => {
  const samples = ['needs peer add gpu1', 'needs peer add git+git@example.com:me/needs-store.git'];
  const list = (): void => cli.report({ peers: listPeers(cli.context()) }, drawList);
  example(group.command('add').description('Try a peer, save it in the config, and sync with it'), ...samples)
    .argument('<target>', TARGET_HELP)
    .option('--command <command>', 'how to run `needs` on the ssh host, where it is not found by itself')
    .option('--trust-back', 'let what you say on the ssh host count here too')
    .option('--key <key>', "the git remote's key, which the first `peer add` printed (or set NEEDS_GIT_KEY)")
    .option('--plain', 'do not encrypt what goes to the git remote')
    .action((target: string, flags: { command?: string; trustBack?: boolean; key?: string; plain?: boolean }) =>
      cli.report(addPeer(cli.context(), target, { ...flags, mayPrompt: isTerminal(STDIN) }), drawAdded),
    );
  const listing = "Show each peer's last success and failure, and whether it is live";
  example(group.command('list').description(listing), 'needs peer list').action(list);
  example(group.command('remove').description('Take a peer out of the config'), 'needs peer remove gpu1')
    .argument('<target>', 'the peer, as it was added or as `needs peer list` shows it')
    .action((target: string) => cli.report(removePeer(cli.context(), target), drawRemoved));
  defaultTo(example(group, ...samples), list);
};
