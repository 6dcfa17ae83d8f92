import { dirname, join } from 'node:path';
import { NeedsError } from '../../domain/errors';
import { shellWord } from '../../domain/text/shell-words';
import { launcherWrites } from '../../system/launcher/install';
import { homeOf, ourFolder } from '../../system/places';
import type { Environment } from '../../system/programs';
import { ownInvocation } from '../../system/settings/invocation';
import { installEdits, removeEdits } from '../../system/settings/originals';
import { type FileEdit, invalid, readUserFile, type UserFile } from '../../system/settings/user-file';
import { isPresent } from '../../system/work-files';
import type { ContextOptions } from '../context/context';
import type { Outcome, Target } from './outcome';
import { BLOCK, blockOf, boundKey, insideBlock, MARKERS } from './tmux-block';

/** None of these is bound in a plain tmux. */
export const FREE_KEYS = ['N', 'Q', 'W', 'Y', 'A'];

/** The config that holds our block, else the one that tmux reads last. */
export function tmuxConfig(env: Environment): UserFile {
  const home = homeOf(env);
  const inFolders = [dirname(ourFolder(env, 'CONFIG')), join(home, '.config')].map((base) =>
    join(base, 'tmux/tmux.conf'),
  );
  const files = [join(home, '.tmux.conf'), ...inFolders].filter(isPresent).map(readUserFile);
  const file =
    files.find(({ text }) => MARKERS.some((marker) => text.includes(marker))) ??
    files.at(-1) ??
    readUserFile(join(home, '.tmux.conf'));
  const inside = insideBlock(file.text);
  if (!MARKERS.some((marker) => (file.text.replace(BLOCK, '') + inside).includes(marker))) return file;
  throw invalid(
    file.path,
    'the markers around our lines do not pair up',
    'Delete our lines, with the comments that say "needs setup".',
  );
}

function keyFor(text: string, asked: string | undefined): string {
  if (asked !== undefined && !/^([CMS]-)*([A-Za-z0-9]+|[!*+,./:=?@^_|])$/.test(asked)) {
    throw new NeedsError('usage', `--key "${asked}" is not a key that can be bound.`, 'Name one such as N, C-n or F5.');
  }
  const earlier = boundKey(text);
  const isFree = (key: string): boolean =>
    !new RegExp(
      `^\\s*bind(-key)?\\s+(-r\\s+|-T\\s*prefix\\s+|-N\\s*("[^"]*"|'[^']*')\\s+)*['"]?${key}['"]?\\s`,
      'm',
    ).test(text);
  const key = asked ?? earlier ?? FREE_KEYS.find(isFree);
  if (key) return key;
  throw new NeedsError('usage', `Your tmux config binds each of ${FREE_KEYS.join(', ')}.`, 'Name a key with --key.');
}

function withBlock(text: string, block: string): string {
  if (BLOCK.test(text)) return text.replace(BLOCK, (_, gap = '') => gap + block);
  return text === '' ? block : `${text.replace(/\n?$/, '\n')}\n${block}`;
}

function withoutBlock(file: UserFile): FileEdit {
  return { file, text: file.text.replace(BLOCK, '') };
}

function install(contextOptions: ContextOptions, asked: string | undefined): Outcome {
  const file = tmuxConfig(contextOptions.env);
  const key = keyFor(file.text, asked);
  const { env } = contextOptions;
  const text = withBlock(file.text, blockOf(ownInvocation(contextOptions), key));
  const changes = installEdits(env, [{ file, text }], [withoutBlock(file)], launcherWrites(env));
  const load = `A running tmux loads it with: tmux source-file ${shellWord(file.path)}`;
  return { changes, notes: [load, `The prefix and then ${key} opens the inbox, unless that key is bound already.`] };
}

function remove({ env }: ContextOptions, dryRun: boolean): Outcome {
  const file = tmuxConfig(env);
  const changes = removeEdits(env, [withoutBlock(file)], dryRun);
  return {
    changes,
    notes: BLOCK.test(file.text) ? ['A running tmux keeps the count and the key until it restarts.'] : [],
  };
}

function printable(env: Environment): Pick<UserFile, 'path' | 'text'> {
  try {
    return tmuxConfig(env);
  } catch {
    return { path: join(homeOf(env), '.tmux.conf'), text: '' };
  }
}

export function tmuxTarget(contextOptions: ContextOptions, key: string | undefined): Target {
  return {
    fragments() {
      const { path, text } = printable(contextOptions.env);
      return [{ file: path, text: blockOf(ownInvocation(contextOptions), keyFor(text, key)) }];
    },
    install: () => install(contextOptions, key),
    remove: (dryRun) => remove(contextOptions, dryRun),
  };
}
