import type { DialogAnswer, DialogRecord } from '../../../schemas/dialog';
import type { Health } from '../../../schemas/fleet';
import type { AgentProcess } from '../../../schemas/session';
import type { DialogView } from '../../domain/dialogs/view';
import { orNothing } from '../../domain/errors';
import { DAY, MINUTE } from '../../domain/time';
import { agentProcessOf, healthOfProcess } from '../../system/programs/processes';
import type { Environment } from '../../system/programs/run';
import { pause } from '../../system/sleep';
import { claim, StateFolder } from '../../system/state/folder';
import { seal, unseal } from '../../system/state/keys';
import type { Context } from '../context/context';
import { assertTrustedBy, isFresh, isNewest, sealingKeyOf, sendSigned, sentAbout, takeSigned } from '../trust/keys';

// How an answer reaches the process that waits for it: through the state folder on one host, or signed from another.

const RESULT_WITHIN_MS = 20_000;
const TAKEN_WITHIN_MS = 3000;

/** Empty where the client was given the answer; otherwise why it was not. */
type Refusal = string;

/**
 * Hands one answer from `needs answer` to a dialog's waiting hook, and brings back what came of it. Being in the state
 * folder is what shows the answer to be the person's.
 */
export class Handoff {
  readonly folder: StateFolder;

  constructor(
    private readonly env: Environment,
    private readonly id: string,
  ) {
    this.folder = new StateFolder(env, 'handoff');
  }

  /** Called by the process that waits. */
  open(): boolean {
    return this.folder.write(`${this.id}.waiter`, agentProcessOf(process.pid, this.env));
  }

  /** The answer, if one has been offered. The move decides between this and the offer being taken back. */
  take(): DialogAnswer | undefined {
    const { folder, id } = this;
    const isTaken = folder.has(`${id}.offer`) && folder.move(`${id}.offer`, folder, `${id}.taken`);
    return isTaken ? (folder.read(`${id}.taken`) as DialogAnswer | undefined) : undefined;
  }

  /** Ends the wait. Whoever made the offer gets `result`. */
  close(result: Refusal | undefined): void {
    const { folder, id } = this;
    if (result !== undefined && folder.has(`${id}.taken`)) folder.write(`${id}.result`, result);
    for (const stage of ['waiter', 'taken']) folder.remove(`${id}.${stage}`);
  }

  /** Has the process that waits let go of its dialog, with no answer. */
  endWaiter(): void {
    const waiter = this.folder.read(`${this.id}.waiter`) as AgentProcess | undefined;
    if (waiter && healthOfProcess(waiter, this.env) === 'alive') process.kill(waiter.pid);
  }

  /** Blocks until the waiter has dealt with the answer. It gives nothing where the waiter is gone, or had another. */
  offer(answer: DialogAnswer): Refusal | undefined {
    const { folder, id } = this;
    const waiter = folder.read(`${id}.waiter`) as AgentProcess | undefined;
    // The claim outlasts the offer, so a second answer cannot slip in after the first was taken, and read its result.
    const release = waiter && healthOfProcess(waiter, this.env) !== 'dead' && claim(folder.fileOf(`${id}.claim`));
    if (!release) return undefined;
    folder.write(`${id}.offer`, answer);
    const result = this.awaitResult();
    for (const stage of ['offer', 'lapsed', 'result']) folder.remove(`${id}.${stage}`);
    release();
    return result;
  }

  private awaitResult(): Refusal | undefined {
    const { folder, id } = this;
    for (const start = performance.now(); performance.now() - start < RESULT_WITHIN_MS; pause(2)) {
      const isOver = !folder.has(`${id}.waiter`);
      const result = folder.read(`${id}.result`) as Refusal | undefined;
      if (result !== undefined || isOver) return result;
      // Taking the offer back fails where the waiter has taken it.
      if (performance.now() - start > TAKEN_WITHIN_MS && folder.move(`${id}.offer`, folder, `${id}.lapsed`)) break;
    }
    return undefined;
  }
}

/** Removes what a killed hook or a killed `needs answer` has left. No hook waits for longer than a day. */
export function forgetDeadHandoffs({ env, now }: Context): void {
  const { folder } = new Handoff(env, '');
  const healthOf = (name: string): Health | undefined => {
    const waiter = folder.read(`${name.split('.')[0]}.waiter`) as AgentProcess | undefined;
    return waiter && healthOfProcess(waiter, env);
  };
  const healths = new Map(folder.names().map((name) => [name, healthOf(name)]));
  folder.expire(({ mtimeMs }, name) => {
    const health = healths.get(name);
    if (health === 'alive' || health === 'dead') return health === 'dead';
    // With no waiter, a result may be about to be read.
    return now() - mtimeMs > (health ? DAY : MINUTE);
  });
}

/** Of several answers that a host sends to one dialog the newest counts, and null takes the earlier ones back. */
type Body = (DialogAnswer & { sealed?: string }) | null;

/** An answer to a dialog with a mask may repeat what is masked, so only its decision lies in the store in the clear. */
export function sendAnswer(context: Context, { id, host, masked }: DialogView, answer: DialogAnswer): void {
  assertTrustedBy(context, host);
  const sealed = masked && seal(sealingKeyOf(context, host, false), JSON.stringify(answer));
  sendSigned(
    context,
    host,
    id,
    JSON.stringify(sealed ? { decision: answer.decision, stop: answer.stop, note: '', sealed } : answer),
  );
}

/** This host's last answer to a dialog of another, unless it is too old to count. */
export function sentAnswer(
  context: Context,
  dialog: DialogRecord,
  isOpen: boolean,
): { answer: DialogAnswer; isFresh: boolean } | undefined {
  const sent = sentAbout(context, dialog.id);
  const last = sent.findLast(({ body }) => body !== 'null');
  if (!last) return undefined;
  const isLatest = last === sent.at(-1);
  const counts = isLatest && isFresh(last, context.now());
  // The person now sees the answer as expired, so it is taken back: a host whose clock is behind might still use it.
  if (isOpen && isLatest && !counts) orNothing(() => sendSigned(context, dialog.host, dialog.id, 'null'));
  const { sealed: _sealed, ...answer }: NonNullable<Body> = JSON.parse(last.body);
  return { answer, isFresh: counts };
}

/** The answer that a trusted host has sent for a dialog of this one. It can be taken only once. */
export function takeAnswer(context: Context, dialogId: string): { answer: DialogAnswer; from: string } | undefined {
  const signed = takeSigned(context, dialogId).at(-1);
  if (!signed || !isFresh(signed, context.now()) || !isNewest(context, signed)) return undefined;
  const body: Body = JSON.parse(signed.body);
  if (!body) return undefined;
  return { answer: body.sealed ? JSON.parse(unseal(context.env, body.sealed) ?? '') : body, from: signed.from };
}
