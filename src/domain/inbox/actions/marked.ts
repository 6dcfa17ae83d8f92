// Taking the recommendations of several asks at once. It takes only what one press would take on the ask's own page.
import type { NeedRow, NeedView } from '../../needs/view';
import { standingOf, whyLeftOut } from '../../rulings/offers';
import { plural } from '../../text/words';
import { askName, dangersOf } from '../../words/needs';
import type { Action, Attempt, Draft, Outcome, Undo } from '../action';
import { askSubject, needRef } from '../subject';
import { confirmationOf, holdCall, rule, undoWarnings } from './needs';

export interface LeftOut {
  id: string;
  /** Empty where the need was not found. */
  title: string;
  reason: string;
}

export interface RuledMany {
  ruled: NeedView[];
  leftOut: LeftOut[];
}

export interface Marked {
  /** As it was when it was marked. */
  shown: NeedRow;
  /** As it is now; nothing where it cannot be read. */
  ask: NeedView | undefined;
  draft: Draft;
  /** It has changed since the person opened it, and they have yet to read the change. */
  isUnread: boolean;
}

/** What will become of a marked ask. */
export type Planned = { words: string } & ({ isTaken: true; ask: NeedView } | { isTaken: false; ask: NeedRow });

function whyNotAlone(ask: NeedView): string | undefined {
  const alone = [rule(askSubject(ask), {}) ?? []].flat().find(({ keys }) => keys.includes('R'));
  if (alone?.mustBeSeen) return 'its diff is long, and must be read by itself';
  if (dangersOf(ask).length > 0) return 'it has a warning, which must be read by itself';
  return !alone || alone.whyNot || confirmationOf(alone) ? 'it must be ruled by itself' : undefined;
}

export function planFor({ shown, ask, draft, isUnread }: Marked): Planned {
  if (!ask) return { ask: shown, words: 'Left out, as it cannot be read.', isTaken: false };
  const reason =
    whyLeftOut(ask, shown.digest, standingOf(shown)) ??
    (isUnread ? 'it has changed since you read it' : undefined) ??
    (draft.note?.trim() ? 'you have begun a note on it' : undefined) ??
    (draft.part ? 'you have begun to pick part of its diff' : undefined) ??
    whyNotAlone(ask);
  if (reason) return { ask, words: `Left out, as ${reason}.`, isTaken: false };
  const { key, label, consequence } = ask.options.find(({ key }) => key === ask.recommendation) ?? {};
  const applies = key === ask.applyOn ? ', which applies its diff' : '';
  return { ask, words: `Takes “${label}”${applies}. ${consequence}`, isTaken: true };
}

function undoOfMany(ruled: NeedView[]): Undo {
  const outcome = (attempts: Attempt[]): Outcome => {
    const undone = ruled.filter((_, at) => attempts[at] && attempts[at].error === undefined);
    const more = ruled.flatMap((need, at) => {
      const attempt = attempts[at] ?? { error: 'The server did not answer.' };
      if (attempt.error !== undefined) return `Not undone: ${askName(need)}. ${attempt.error}`;
      return undoWarnings(need, attempt.result as NeedView).map((warning) => `${askName(need)}: ${warning}`);
    });
    const [first] = undone;
    const which = undone.length > 1 ? `Those ${undone.length} are` : first && `${askName(first)} is`;
    return {
      text: which
        ? `Undone ${undone.length} of ${ruled.length}. ${which} open again, and held.`
        : 'Nothing was undone.',
      more,
      isWarning: more.length > 0,
      shows: first && needRef(first),
    };
  };
  return { calls: ruled.map((need) => holdCall(need)), outcome };
}

/** The review has said what would become of each, so only what turned out otherwise is named. */
function outcomeOf({ length }: readonly Planned[], { ruled, leftOut }: RuledMany): Outcome {
  const more = leftOut.map(({ id, title, reason }) => `“${title || id}” was left out too, as ${reason}.`);
  const text = `Took the recommendation on ${ruled.length} of ${length}.`;
  return { text, more, isWarning: more.length > 0, undo: ruled.length > 0 ? undoOfMany(ruled) : undefined };
}

/** Stands for the `ref` of an action on all the marked asks. */
export const MARKED = 'marked';

/** It sends no note. Each ask goes as it was shown, so one that changes on the way is left out too. */
export function takeRecommendations(plans: readonly Planned[]): Action {
  const taken = plans.filter(({ isTaken }) => isTaken);
  const needs = taken.map(({ ask }) => ({ id: ask.id, digest: ask.digest, standing: standingOf(ask) }));
  const label = `Take ${plural(needs.length, 'recommendation')}`;
  return {
    name: 'take-recommendations',
    about: MARKED,
    subject: 'the ask',
    keys: ['R'],
    label,
    hint: label.toLowerCase(),
    operation: 'needs.ruleRecommended',
    input: { needs },
    whyNot: needs.length === 0 ? 'Each of them is left out.' : undefined,
    mustBeSeen: 'body',
    outcome: (result: RuledMany) => outcomeOf(plans, result),
  };
}
