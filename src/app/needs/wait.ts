import { messageOf, NeedsError } from '../../domain/errors';
import { isPastDeadline, type NeedView } from '../../domain/needs/view';
import { isAsker } from '../../domain/rulings/authority';
import { type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import { type WaitOptions, waitFor } from '../../store/files/watch';
import { NEEDS, RULINGS } from '../../store/kinds/needs';
import type { Context } from '../context/context';
import { acknowledgementOf, recordSeen } from './ack';
import { obstacleToDefault, takeDefault, tryPeers } from './defaults';
import { findNeed, type NeedRef } from './find';
import { present } from './show';

export interface WaitForRuling extends WaitOptions {
  /** Hands over the outcome. The ruling counts as seen only once this has returned. */
  tell?(outcome: NeedView): void;
}

/** A record that a sync tool is still writing can be unreadable for a moment, and that must not end a long wait. */
const PATIENCE_MS = 5000;

function outcomeOf(context: Context, ref: NeedRef): NeedWithRulings | undefined {
  const found = findNeed(context, ref);
  if (needStateOf(found).status !== 'open') return found;
  const isDue = isPastDeadline(found.need, context.now());
  if (!isDue || obstacleToDefault(context, found)) return undefined;
  takeDefault(context, found, tryPeers(context).unreadable);
  const after = findNeed(context, ref);
  return needStateOf(after).status === 'open' ? undefined : after;
}

function patiently<T>(attempt: () => T | undefined): () => T | undefined {
  let failingSince: number | undefined;
  return () => {
    try {
      const result = attempt();
      failingSince = undefined;
      return result;
    } catch (error) {
      failingSince ??= performance.now();
      if (performance.now() - failingSince > PATIENCE_MS) throw error;
      return undefined;
    }
  };
}

function handOver(context: Context, found: NeedWithRulings, tell: WaitForRuling['tell']): NeedView {
  const isForCaller = isAsker(found.need, context.caller) && needStateOf(found).status !== 'withdrawn';
  const acknowledgement = isForCaller ? acknowledgementOf(context, found) : undefined;
  const view = present(context, { ...found, need: { ...found.need, ...acknowledgement } });
  tell?.(view);
  try {
    if (acknowledgement) recordSeen(context, found.need, acknowledgement);
  } catch (error) {
    context.warn(`The ruling could not be marked as seen: ${messageOf(error)}`);
  }
  return view;
}

/** Waits until the need is ruled, defaulted or withdrawn. Only the asker's wait acknowledges the ruling. */
export async function waitForNeed(context: Context, ref: NeedRef, options: WaitForRuling = {}): Promise<NeedView> {
  const { need } = findNeed(context, ref);
  const attempt = patiently(() => outcomeOf(context, need));
  const found = await waitFor(context.store, [NEEDS.folder, RULINGS.folder], attempt, options);
  if (found) return handOver(context, found, options.tell);
  throw new NeedsError('nothing-yet', `${need.id} has no ruling yet.`, `Wait again with \`needs wait ${need.id}\`.`);
}
