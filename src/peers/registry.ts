import { NeedsError } from '../domain/errors';
import { directoryPeer } from './directory';
import type { Peer } from './peer';
import { carrierOf } from './target';

export function peerAt(target: string): Peer {
  const carrier = carrierOf(target);
  if (carrier === 'directory') return directoryPeer(target);
  throw new NeedsError('fault', `This build cannot reach ${target} over ${carrier}.`, 'Name a folder.');
}
