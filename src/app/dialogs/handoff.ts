import type { DialogAnswer } from '../../../schemas/dialog';
import { Handoff } from '../../system/handoff';
import type { Context } from '../context/context';

/** Empty where the client was given the answer; otherwise why it was not. */
export type Refusal = string;

/** The way from `needs answer` to the process that holds a dialog on the same host. */
export function handoffFor({ env }: Context, dialogId: string): Handoff<DialogAnswer, Refusal> {
  return new Handoff(env, dialogId);
}
