import * as z from 'zod/mini';
import { time } from './fields';

/** A session's changes on their way to the host that asked for them. Only that host can open `sealed`. */
export const reviewSchema = z.lazy(() => z.looseObject({ at: time, sealed: z.string() }));
export type ReviewRecord = z.infer<typeof reviewSchema>;
