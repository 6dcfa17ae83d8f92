import { NeedsError } from '../domain/errors';
import { directoryPeer } from './directory';
import { gitPeer } from './git/git';
import type { Peer } from './peer';
import { carrierOf } from './target';

export function peerAt(target: string): Peer {
  const carrier = carrierOf(target);
  if (carrier === 'directory') return directoryPeer(target);
  if (carrier === 'git') return gitPeer(target);
  throw new NeedsError('fault', `This build cannot reach ${target} over ${carrier}.`, 'Name a folder.');
}
