import { mkdirSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { LIMITS } from '../../../schemas/limits';
import type { Need } from '../../../schemas/need';
import { NeedsError, orNothing, type Problem } from '../../domain/errors';
import { fingerprint, sha256 } from '../../domain/hash';
import { isShown } from '../../domain/merge/mergers';
import {
  type Picture,
  type PictureFile,
  type PictureView,
  pictureName,
  pictureTypeOf,
  splitNote,
} from '../../domain/needs/attachments';
import { limitProblem, schemaProblem } from '../../domain/needs/rules';
import type { NeedView } from '../../domain/needs/view';
import { millis, timeAfter } from '../../domain/time';
import { encodeRecord } from '../../store/codec/records';
import { replaceFile } from '../../store/files/write';
import { PICTURES } from '../../store/kinds/all';
import { Collection } from '../../store/records/collection';
import { withCollection } from '../../store/records/update';
import type { Store } from '../../store/store';
import { writeAtomically } from '../../system/files/atomic-write';
import { openOnDesktop } from '../../system/programs/run';
import type { Context } from '../context/context';
import type { Reach } from '../evidence/reach';
import { findNeed, type NeedRef } from './find';

function readPictureFile(path: string, field: string, reach: Reach): PictureFile | Problem {
  const flaw = reach.whyNot(path);
  if (flaw) return schemaProblem(field, `${path}: ${flaw.message}`, flaw.mend);
  if ((orNothing(() => statSync(path).size) ?? 0) > LIMITS.pictureBytes) {
    return { rule: 'limit', field, message: `${path} is over the limit of 2 MiB`, mend: 'Crop it, or scale it down.' };
  }
  const file = reach.read(path);
  if (file.kind !== 'file') {
    const reason = file.kind === 'missing' ? 'there is no such file' : file.reason;
    return schemaProblem(field, `${path}: ${reason}`, 'Give the path of a picture.');
  }
  const type = pictureTypeOf(file.bytes);
  if (type) return { name: pictureName(basename(path)), type, hash: sha256(file.bytes), bytes: file.bytes };
  return schemaProblem(field, `${path} is not a PNG, JPEG or WebP picture`, 'Convert it, or give a --link to it.');
}

export function readPictureFiles(
  paths: readonly string[],
  cwd: string,
  reach: Reach,
): { files: PictureFile[]; problems: Problem[] } {
  if (paths.length > LIMITS.pictures)
    return { files: [], problems: [limitProblem('attach', `${LIMITS.pictures} pictures`, 'Attach the best few.')] };
  const read = paths.map((path, at) => readPictureFile(resolve(cwd, path), `attach[${at}]`, reach));
  const files = read.filter((each) => 'hash' in each);
  return {
    files: files.filter((file, at) => files.findIndex(({ hash }) => hash === file.hash) === at),
    problems: read.filter((each) => 'rule' in each),
  };
}

/** Records that a need shows a picture, or with no `bytes` that it has stopped. */
function setUse(store: Store, need: Need, now: number, { hash, bytes }: { hash: string; bytes?: Uint8Array }): void {
  // The need is not named by its id, which is drawn later and can change.
  const user = fingerprint([need.pane.host, millis(need.createdAt)]);
  withCollection(store, PICTURES, (pictures) => {
    const { record } = pictures.read(hash);
    const data = bytes ? Buffer.from(bytes).toString('base64') : record?.data;
    if (data === undefined || (bytes && record?.data === data && record.uses[user]?.isShown)) return;
    const use = { isShown: bytes !== undefined, at: timeAfter(now, [record?.uses[user]?.at]) };
    const uses = { ...record?.uses, [user]: use };
    const next = { hash, uses, data: isShown({ uses }) ? data : '' };
    replaceFile(pictures.store, pictures.fileOf(hash), encodeRecord(next, PICTURES.schema, PICTURES.extension));
  });
}

/** Call it before the need is written, so that no need names a picture that was never stored. */
export function storePictures(store: Store, need: Need, files: readonly PictureFile[], now: number): void {
  for (const file of files) setUse(store, need, now, file);
}

/** Frees the pictures that an amendment took out. */
export function releasePictures(store: Store, before: Need, after: Need, now: number): void {
  const kept = splitNote(after.evidence.note).pictures.map(({ hash }) => hash);
  for (const { hash } of splitNote(before.evidence.note).pictures) {
    if (!kept.includes(hash)) setUse(store, before, now, { hash });
  }
}

function stored(store: Store, { hash, type }: Picture): Uint8Array | 'missing' | 'damaged' {
  const { record, damaged } = new Collection(store, PICTURES).read(hash);
  if (!record?.data) return damaged.length > 0 ? 'damaged' : 'missing';
  const bytes = Buffer.from(record.data, 'base64');
  return sha256(bytes) === hash && pictureTypeOf(bytes) === type ? bytes : 'damaged';
}

export function pictureState(store: Store, picture: Picture): PictureView['state'] {
  const found = stored(store, picture);
  return typeof found === 'string' ? found : 'present';
}

/** One picture of a need, checked against its hash and its type. */
export function readPicture(context: Context, ref: NeedRef, hash: string): PictureFile {
  const { need } = findNeed(context, ref);
  const picture = splitNote(need.evidence.note).pictures.find((each) => each.hash === hash);
  if (!picture) {
    throw new NeedsError(
      'not-found',
      `${need.id} has no such picture.`,
      `\`needs show ${need.id} --json\` has each hash.`,
    );
  }
  const bytes = stored(context.store, picture);
  if (typeof bytes !== 'string') return { ...picture, bytes };
  const message = `The picture ${picture.name} is ${bytes} on this host.`;
  throw new NeedsError(bytes === 'missing' ? 'not-found' : 'fault', message, `Sync with ${need.pane.host}.`);
}

/**
 * A desktop picks its program by a file's ending, so the name is made from the checked content, never the asker's text.
 */
function pictureOnDisk(context: Context, need: NeedView, hash: string): string {
  const { type, bytes } = readPicture(context, need, hash);
  const path = `${context.store.cache}/pictures/${hash.slice(0, 16)}.${type.slice('image/'.length)}`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeAtomically(path, bytes);
  return path;
}

/** Opens the pictures and links of the ask that was shown, and gives a sentence on each. */
export function openAttachments(context: Context, need: NeedView): string[] {
  const open = (target: string, name: string): string =>
    openOnDesktop(target, context.env) ? `Opening ${name}` : `No desktop to open ${target}`;
  const said = [
    ...need.pictures.map(({ name, hash, state }) =>
      state === 'present' ? open(pictureOnDisk(context, need, hash), name) : `${name} is ${state} on this host.`,
    ),
    ...need.links.map((link) => open(link, link)),
  ];
  return said.length > 0 ? said : ['This ask has no pictures or links.'];
}
