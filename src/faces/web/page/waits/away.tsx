import type { JSX } from 'preact';
import { awayWords } from '../../../../domain/words/dialogs';
import { ErrorNotice, type ViewProps } from '../kit/controls';
import { useResource, useWriter } from '../server';

/** The status does not say whether the person is away, so no event tells of a change. */
const RECHECK_MS = 10_000;

/** In sight wherever it is offered, and in every view while it is on. Its key works everywhere. */
export function Away({ now, canWrite, isOffered }: ViewProps & { isOffered: boolean }): JSX.Element | null {
  const { value, set } = useResource<{ away: boolean }>('away', Math.floor(now / RECHECK_MS));
  const { write, isBusy, failure } = useWriter();
  if (!value) return null;
  const turn = async (): Promise<void> =>
    set((await write<typeof value>('dialogs.away', { away: !value.away })) ?? value);
  return (
    <div class="notice with-button" hidden={!value.away && !isOffered && !failure}>
      <span role="status">{awayWords(value.away)}</span>
      <button type="button" aria-keyshortcuts="@" disabled={isBusy || !canWrite} onClick={turn}>
        {value.away ? 'I am back' : 'I am away'}
      </button>
      <ErrorNotice failure={failure} />
    </div>
  );
}
