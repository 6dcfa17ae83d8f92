import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { NeedView } from '../../domain/needs/view';
import { writeAtomically } from '../../system/files/atomic-write';
import { openOnDesktop } from '../../system/programs/run';
import type { Context } from '../context/context';
import { readPicture } from './pictures';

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
