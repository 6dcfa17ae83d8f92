import { directoryPeer } from './directory';
import { gitPeer } from './git/git';
import { carrierOf, type Peer } from './peer';
import { sshPeer } from './ssh/ssh';

export function peerAt(target: string): Peer {
  const carrier = carrierOf(target);
  if (carrier === 'directory') return directoryPeer(target);
  if (carrier === 'git') return gitPeer(target);
  return sshPeer(target);
}
