import type { Application } from '../../../schemas/application';
import type { Need } from '../../../schemas/need';
import { messageOf } from '../../domain/errors';
import { same } from '../../domain/hash';
import { firstIdOf, type Identity } from '../../domain/needs/ids';
import { APPLICATIONS, applicationName } from '../../store/kinds/all';
import { Collection } from '../../store/records/collection';
import { type StampedCollection, update, withCollection } from '../../store/records/update';
import type { Context } from '../context/context';

export type Progress = Pick<Application, 'appliedAt' | 'only' | 'originals' | 'folders'>;

export const NOT_APPLIED: Progress = { appliedAt: '', originals: [], folders: [] };

function keyOf(need: Identity): Pick<Application, 'need' | 'needCreatedAt'> {
  return { need: firstIdOf(need), needCreatedAt: need.createdAt };
}

function progressIn({ appliedAt, only, originals, folders }: Progress = NOT_APPLIED): Progress {
  return { appliedAt, originals, folders, ...(only && { only }) };
}

/** What `apply` and `revert` have recorded about a need's diff, on any host. */
export function progressOf(context: Context, need: Need): Progress {
  if (need.evidence.files.length === 0) return NOT_APPLIED;
  return recordedProgress(context, need, new Collection(context.store, APPLICATIONS));
}

export function recordedProgress(
  { warn }: Context,
  need: Identity,
  applications: StampedCollection<Application>,
): Progress {
  const { record, damaged } = applications.read(applicationName(keyOf(need)));
  for (const { file } of damaged) warn(`${file} cannot be read; it may say that the diff was applied.`);
  return progressIn(record);
}

/** An unreadable record is set aside: the files themselves say what is applied. */
export function recordProgress(context: Context, need: Need, change: (progress: Progress) => Progress): void {
  const signer = { by: 'apply', now: context.now(), startsOver: true };
  withCollection(context.store, APPLICATIONS, (collection) =>
    update(collection, applicationName(keyOf(need)), signer, (current) => {
      const next = progressIn(change(progressIn(current)));
      const { only: _only, ...kept } = current ?? {};
      return same(next, progressIn(current)) ? undefined : { ...kept, ...keyOf(need), ...next };
    }),
  );
}

/** The files have changed by now, so a failure here must not pass for a run that changed nothing. */
export function recordDone(context: Context, need: Need, change: (progress: Progress) => Progress): void {
  try {
    recordProgress(context, need, change);
  } catch (error) {
    context.warn(`The files are done, but other hosts cannot know that until you run this again: ${messageOf(error)}`);
  }
}
