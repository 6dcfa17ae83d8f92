import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { LeftOut, RuledMany } from '../../../../app/needs/rule-many';
import { overruledWarning } from '../../../../domain/evidence/overruled';
import type { NeedRow, NeedView } from '../../../../domain/needs/view';
import { needPath } from '../../../../domain/notices/paths';
import { MOST_AT_ONCE, whyLeftOut } from '../../../../domain/rulings/bulk';
import { plural } from '../../../../domain/text/words';
import { tookRecommendationWords, undoneWords } from '../../../words/done';
import { sayDone } from '../kit/done-bar';
import { store, stored } from '../kit/storage';
import { useKept } from '../kit/use-kept';
import { ErrorNotice, plain, useWriter } from '../parts';
import { callApi, type Failure } from '../server';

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

const noteKey = (id: string): string => `draft.note.${id}`;

/** One that cannot be held stops no other. */
async function holdAgain(ruled: NeedView[]): Promise<string> {
  const warnings: string[] = [];
  let undone = 0;
  for (const { id, digest, title, ruling } of ruled) {
    try {
      const view = await callApi<NeedView>(`needs/${id}/hold`, { digest });
      undone += 1;
      store(noteKey(id), ruling?.note ?? '');
      const warning = overruledWarning(view);
      if (warning) warnings.push(`${title} ${warning}`);
    } catch (failure) {
      warnings.push(`Not undone: ${title} ${(failure as Failure).message}`);
      // With the server away, each further request would only wait out its limit.
      if ((failure as Failure).status === 0) break;
    }
  }
  return [undoneWords(undone, ruled.length), ...warnings].join('\n');
}

export function MarkBar({ marked, setMarked, canWrite }: Marks & { canWrite: boolean }): JSX.Element | null {
  const { write, isBusy, failure } = useWriter();
  const [leftOut, setLeftOut] = useState<LeftOut[]>([]);
  if (!marked) return leftOut.length > 0 ? <LeftOutList leftOut={leftOut} close={() => setLeftOut([])} /> : null;
  const rule = async (): Promise<void> => {
    const needs = marked.map(({ id, digest }) => ({ id, digest, note: stored(noteKey(id)) || undefined }));
    const result = await write<RuledMany>('needs/rule-recommended', { needs });
    if (!result) return;
    for (const { id } of result.ruled) store(noteKey(id), '');
    setMarked(undefined);
    setLeftOut(result.leftOut);
    sayDone({
      text: tookRecommendationWords(result.ruled.length, needs.length),
      undoAndTell: result.ruled.length > 0 ? () => holdAgain(result.ruled) : undefined,
    });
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
        Take {plural(marked.length, 'recommendation')}
      </button>
      <ErrorNotice failure={failure} />
    </div>
  );
}
