import { PICTURE_HASH, type PictureRecord, pictureSchema } from '../../../schemas/picture';
import { isIntact, isShown, pictureMerger } from '../../domain/merge/mergers';
import { DAY, millis } from '../../domain/time';
import type { RecordKind } from './kind';

export const PICTURES: RecordKind<PictureRecord> = {
  folder: 'pictures',
  isBulky: true,
  extension: '.json',
  name: PICTURE_HASH,
  schema: pictureSchema,
  merger: pictureMerger,
  nameOf: ({ hash }) => hash,
  // The emptied record stays for a day, to tell the peers to drop their bytes too.
  expiresAt: ({ uses }) =>
    Object.values(uses).some(({ isShown }) => isShown)
      ? undefined
      : Object.values(uses).reduce((latest, { at }) => Math.max(latest, millis(at)), 0) + DAY,
  defectsOf: (picture) =>
    isShown(picture) && !isIntact(picture)
      ? [{ rule: 'schema', field: 'data', message: 'does not match its hash', mend: 'Sync, or attach it again.' }]
      : [],
};
