import { listedAhead } from '../../store/listing';
import type { Context } from '../context';

/** A context in which one need is found sooner. It changes no answer. */
export async function readyToFind(context: Context): Promise<Context> {
  return { ...context, store: await listedAhead(context.store) };
}
