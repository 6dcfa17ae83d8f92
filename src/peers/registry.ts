import { directoryPeer } from './directory';
import type { Peer } from './peer';
import { sshPeer } from './ssh/ssh';
import { carrierOf } from './target';

export function peerAt(target: string): Peer {
  const carrier = carrierOf(target);
  if (carrier === 'directory') return directoryPeer(target);
  // It loads `node:crypto`, which most commands can do without.
  if (carrier === 'git') return (require('./git/git') as typeof import('./git/git')).gitPeer(target);
  return sshPeer(target);
}
