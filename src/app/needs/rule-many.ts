import { asNeedsError, NeedsError } from '../../domain/errors';
import type { RuledMany } from '../../domain/inbox/actions/needs';
import { MOST_AT_ONCE, whyLeftOut } from '../../domain/rulings/bulk';
import { checkedNote } from '../../domain/rulings/decide';
import type { Context } from '../context/context';
import { findNeed, type NeedRef } from './find';
import { ruleOnNeed } from './rule';
import { present } from './show';
import { changeSinceShown } from './shown';

export interface ListedForRuling {
  need: NeedRef;
  /** The `digest` of the ask that was shown. */
  digest?: string | undefined;
  note?: string | undefined;
}

/** Takes each need's recommendation. One that fails or wants a look of its own is left out, and stops no other. */
export function ruleRecommended(context: Context, listed: readonly ListedForRuling[]): RuledMany {
  if (listed.length === 0 || listed.length > MOST_AT_ONCE)
    throw new NeedsError('usage', `${listed.length} needs were given.`, `Give 1 to ${MOST_AT_ONCE} at a time.`);
  for (const note of new Set(listed.map((each) => each.note))) checkedNote(note);
  const result: RuledMany = { ruled: [], leftOut: [] };
  const handled = new Set<string>();
  for (const { need, digest, note } of listed) {
    let named = { id: typeof need === 'string' ? need : need.id, title: '' };
    try {
      const found = findNeed(context, need);
      const view = present(context, found);
      if (handled.has(view.id)) continue;
      handled.add(view.id);
      named = { id: view.id, title: view.title };
      const reason = whyLeftOut(view, digest) ?? (digest === undefined ? changeSinceShown(context, found) : undefined);
      if (reason) result.leftOut.push({ ...named, reason });
      else result.ruled.push(ruleOnNeed(context, view, { key: view.recommendation, note, digest: view.digest }).view);
    } catch (error) {
      result.leftOut.push({ ...named, reason: asNeedsError(error).message.replace(/\.$/, '') });
    }
  }
  return result;
}
