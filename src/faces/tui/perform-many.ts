import { holdNeed } from '../../app/needs/rule';
import { type RuledMany, ruleRecommended } from '../../app/needs/rule-many';
import { asNeedsError } from '../../domain/errors';
import { overruledWarning } from '../../domain/evidence/overruled';
import type { NeedView } from '../../domain/needs/view';
import { tookRecommendationWords, undoneWords } from '../words/done';
import { needRowId } from './rows';
import { movedOn, revealed } from './selection';
import type { Services } from './services';
import { MOST_MESSAGE_LINES, type RuledAtOnce, type State, say, withNote } from './state';

function fitted(lines: string[]): string[] {
  const kept = MOST_MESSAGE_LINES - 1;
  return lines.length > MOST_MESSAGE_LINES ? [...lines.slice(0, kept), `… and ${lines.length - kept} more.`] : lines;
}

/** What was left out comes first, as it still needs the person. */
function reportOf({ ruled, leftOut }: RuledMany): string[] {
  const labelOf = ({ options, recommendation }: NeedView): string | undefined =>
    options.find(({ key }) => key === recommendation)?.label;
  return fitted([
    tookRecommendationWords(ruled.length, ruled.length + leftOut.length),
    ...leftOut.map(({ id, title, reason }) => `Left out, as ${reason}: ${title || id}`),
    ...ruled.map((view) => `Ruled “${labelOf(view)}”: ${view.title}`),
  ]);
}

export function ruleMarked(state: State, { context, refreshed }: Services): State {
  const listed = (state.marked ?? []).map((need) => ({ need, digest: need.digest, note: state.notes[need.id] }));
  const result = ruleRecommended(context, listed);
  const { ruled, leftOut } = result;
  const unmarked = ruled.reduce((each, need) => withNote(each, need, ''), { ...state, marked: undefined } as State);
  const next = movedOn(refreshed(unmarked), performance.now());
  const done: RuledAtOnce[] = ruled.length > 0 ? [{ type: 'ruled-at-once', ruled }] : [];
  return say(
    { ...next, undoable: [...state.undoable, ...done] },
    leftOut.length > 0 ? 'note' : 'done',
    ...reportOf(result),
  );
}

/** Holds each again. One that cannot be held stops no other. */
export function undoMany(before: State, { ruled }: RuledAtOnce, { context, refreshed }: Services): State {
  let state = before;
  const undone: NeedView[] = [];
  const warnings: string[] = [];
  for (const need of ruled) {
    try {
      const { view } = holdNeed(context, need, { digest: need.digest });
      state = withNote(state, need, need.ruling?.note ?? '');
      undone.push(view);
      const warning =
        overruledWarning(view) ?? (view.seenAt !== need.seenAt && 'The agent had already seen your ruling.');
      if (warning) warnings.push(`${need.title} ${warning}`);
    } catch (error) {
      warnings.push(`Not undone: ${need.title} ${asNeedsError(error).message}`);
    }
  }
  const back = undone[0] ? revealed(refreshed(state), needRowId(undone[0].id)) : state;
  const said = undoneWords(undone.length, ruled.length);
  return say(back, warnings.length > 0 ? 'note' : 'done', ...fitted([said, ...warnings]));
}
