import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type LeftOut, type RuledMany, takeRecommendations } from '../../../../domain/inbox/actions/needs';
import type { NeedRow } from '../../../../domain/needs/view';
import { needPath } from '../../../../domain/notices/paths';
import { MOST_AT_ONCE, whyLeftOut } from '../../../../domain/rulings/offers';
import { useRunner } from '../kit/actions';
import { ErrorNotice, plain, type StatusProps } from '../kit/controls';
import { sayDone } from '../kit/done-bar';
import { noteName, stored, useKept } from '../kit/memory';

export interface Marks {
  /** Each ask as it was shown, so that one which changes afterwards is left out. Absent while none is being marked. */
  marked: NeedRow[] | undefined;
  setMarked(marked: NeedRow[] | undefined): void;
}

export function useMarks(): Marks {
  const [marked, setMarked] = useKept<NeedRow[] | undefined>('marks', undefined);
  return { marked, setMarked };
}

export function markOf({ marked }: Marks, need: NeedRow): NeedRow | undefined {
  return marked?.find(({ id }) => id === need.id);
}

export function toggleMark(marks: Marks, need: NeedRow): void {
  const { marked = [], setMarked } = marks;
  if (markOf(marks, need)) setMarked(marked.filter(({ id }) => id !== need.id));
  else if (marked.length < MOST_AT_ONCE) setMarked([...marked, need]);
  else sayDone({ text: `At most ${MOST_AT_ONCE} can be marked at once.` });
}

/** What marking this ask would do. A row does not say whether its diff is stale: the server finds that out. */
export function Recommendation({ need, marks }: { need: NeedRow; marks: Marks }): JSX.Element {
  const why = whyLeftOut({ ...need, evidenceState: 'none' }, markOf(marks, need)?.digest);
  if (why) return <small>Will be left out, as {why}.</small>;
  const option = need.options.find(({ key }) => key === need.recommendation);
  return (
    <span class="would-take">
      Recommended: <b>{plain(option?.label ?? '')}</b>. {plain(option?.consequence ?? '')}
    </span>
  );
}

function LeftOutList({ leftOut, close }: { leftOut: LeftOut[]; close(): void }): JSX.Element {
  return (
    <div class="mark-bar" role="alert">
      <strong>{leftOut.length} left out</strong>
      <button type="button" onClick={close}>
        Close
      </button>
      <ul>
        {leftOut.map(({ id, title, reason }) => (
          <li key={id}>
            <a class="left-out" href={needPath(id)}>
              <u>{plain(title || id)}</u> as {plain(reason)}.
            </a>
          </li>
        ))}
      </ul>
    </div>
  );
}

export function MarkBar({ marked, setMarked, status, canWrite }: Marks & Omit<StatusProps, 'now'>): JSX.Element | null {
  const { act, isBusy, failureOf } = useRunner(status);
  const [leftOut, setLeftOut] = useState<LeftOut[]>([]);
  if (!marked) return leftOut.length > 0 ? <LeftOutList leftOut={leftOut} close={() => setLeftOut([])} /> : null;
  const action = takeRecommendations(marked, (ref) => stored(`draft.${noteName(ref)}`));
  const rule = async (): Promise<void> => {
    const result = await act<RuledMany>(action);
    if (!result) return;
    setMarked(undefined);
    setLeftOut(result.leftOut);
  };
  return (
    <div class="mark-bar">
      <button type="button" aria-keyshortcuts="Escape" onClick={() => setMarked(undefined)}>
        Cancel
      </button>
      <button
        type="button"
        class="primary"
        aria-keyshortcuts="R"
        disabled={!canWrite || isBusy || marked.length === 0}
        onClick={rule}
      >
        {action.label}
      </button>
      <ErrorNotice failure={failureOf(undefined)} />
    </div>
  );
}
