import type { Undo } from '../../../../app/board/undo';
import { sayDone } from '../kit/done-bar';
import { useWriter } from '../parts';
import type { Failure } from '../server';

interface Changer {
  isBusy: boolean;
  failure: Failure | undefined;
  /** Says `done` with an Undo, and gives whether it went through. */
  change(request: object, done: string): Promise<boolean>;
}

export function useChange(): Changer {
  const { write, isBusy, failure } = useWriter();
  const change = async (request: object, done: string): Promise<boolean> => {
    const body = await write<Undo>('board/change', request);
    if (body) sayDone({ text: done, undo: [{ path: 'board/undo', body }] });
    return body !== undefined;
  };
  return { isBusy, failure, change };
}
