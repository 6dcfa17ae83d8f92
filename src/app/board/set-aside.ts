import { NeedsError, Refused } from '../../domain/errors';
import { removeFile } from '../../store/files/write';
import { LINES } from '../../store/kinds/board';
import { foldersOf } from '../../store/kinds/kind';
import { withCollection } from '../../store/records/update';
import { setAside } from '../../store/sync/conflicts';
import type { Context } from '../context/context';

/** Moves a damaged line's file to `conflicts/`, which frees its key. A peer's sound copy comes with the next sync. */
export function setAsideLine({ store }: Context, file: string): void {
  const gone = new NeedsError('not-found', `${file} is not a damaged line.`, 'It may have been mended meanwhile.');
  const folder = foldersOf(LINES, [store]).find((each) => file.startsWith(`${each}/`));
  if (!folder) throw gone;
  withCollection(
    store,
    LINES,
    (lines) => {
      const damaged = lines.readAll().damaged.find((each) => each.file === file);
      if (!damaged) throw gone;
      if (!damaged.bytes)
        throw new Refused(
          `${file} cannot be opened, so no copy can be kept.`,
          'Check its permissions, or let it finish downloading.',
        );
      setAside(lines.store, file, damaged);
      removeFile(lines.store, file);
    },
    folder,
  );
}
