import { prefetchListings } from '../../store/cache/listing';
import type { Context } from '../context/context';

/** Lists the large folders in parallel, so that the need is found sooner. */
export async function withPrefetchedListings(context: Context): Promise<Context> {
  return { ...context, store: await prefetchListings(context.store) };
}
