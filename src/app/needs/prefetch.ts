import { prefetchListings } from '../../store/cache/listing';
import type { Context } from '../context/context';

/** A context in which one need is found sooner. It changes no answer. */
export async function withPrefetchedListings(context: Context): Promise<Context> {
  return { ...context, store: await prefetchListings(context.store) };
}
