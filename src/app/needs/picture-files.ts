import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { LIMITS } from '../../../schemas/limits';
import { orNothing, type Problem } from '../../domain/errors';
import { sha256 } from '../../domain/hash';
import { type PictureFile, pictureName, pictureTypeOf } from '../../domain/needs/attachments';
import { schemaProblem } from '../../domain/needs/rules';
import type { Reach } from '../evidence/reach';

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
  if (paths.length > LIMITS.pictures) {
    const message = `is over the limit of ${LIMITS.pictures} pictures`;
    return { files: [], problems: [{ rule: 'limit', field: 'attach', message, mend: 'Attach the best few.' }] };
  }
  const read = paths.map((path, at) => readPictureFile(resolve(cwd, path), `attach[${at}]`, reach));
  const files = read.filter((each) => 'hash' in each);
  return {
    files: files.filter((file, at) => files.findIndex(({ hash }) => hash === file.hash) === at),
    problems: read.filter((each) => 'rule' in each),
  };
}
