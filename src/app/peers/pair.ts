import { liveNeeds } from '../../store/index/need-index';
import type { Context } from '../context/context';
import { passOn } from '../sync/pass-on';
import { syncStore } from '../sync/sync';
import { offeredKey, publishedKey, type TrustReport, trustHost } from '../trust/keys';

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
