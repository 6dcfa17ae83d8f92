import { dirname, join } from 'node:path';
import { NeedsError, orNothing } from '../../domain/errors';
import { shellWord } from '../../domain/text/shell-words';
import { homeOf, ourFolder } from '../../system/files/places';
import { isPresent } from '../../system/files/work-files';
import {
  commandOf,
  type Invocation,
  invocationIn,
  launcherWrites,
  oneLine,
  ownInvocation,
} from '../../system/launcher/launcher';
import type { Environment } from '../../system/programs/run';
import {
  installEdits,
  invalid,
  missingFile,
  readUserFile,
  removeEdits,
  type UserFile,
} from '../../system/settings/user-file';
import type { ContextOptions } from '../context/context';
import type { Outcome, SetupOptions } from './target';

export const LOAD_IT = 'A running tmux loads it with:';

// Some configs, such as Oh my tmux's, are also run as a shell script with the first two columns cut off. To that shell,
// our markers make the block a here-document for a command that does nothing and keeps the exit status.
const BEGIN = "# (exit $?) <<'end of needs setup' # added by needs setup";
const END = '# end of needs setup';
// Set-up replaces a block between the second pair of markers too, which it wrote at first.
const BEGINS = [BEGIN, '# >>> added by needs setup >>>'];
const ENDS = [END, '# <<< added by needs setup <<<'];

const anyOf = (lines: string[]): string => `(?:${lines.map((line) => line.replace(/[$()?]/g, '\\$&')).join('|')})`;
const BLOCK = new RegExp(`(^\\r?\\n)?^${anyOf(BEGINS)}\\r?\\n([^]*?)^${anyOf(ENDS)}\\r?(\\n|$)`, 'm');

export const COUNT_OPTION = '@needs-status';
/** What `list-keys` shows of our binding, in this order. */
export const OUR_BINDING = ['display-popup', '90%', '/needs'];

function insideBlock(text: string): string {
  return BLOCK.exec(text)?.[2] ?? '';
}

function tmuxString(text: string): string {
  return `"${oneLine(text).replace(/[\\"$]/g, '\\$&')}"`;
}

export function statusInvocation(text: string): Invocation | undefined {
  const written = /^set -g @needs-status "(.*)"/m.exec(insideBlock(text))?.[1];
  return invocationIn(written?.replace(/\\(.)/g, '$1'));
}

export function boundKey(text: string): string | undefined {
  return /^bind-key (\S+)/m.exec(insideBlock(text))?.[1];
}

/** Binds the key unless another tool has. tmux tests that itself, as a sourced file or a plugin may have bound it. */
function bindIfFree(key: string, command: string): string {
  const binding = `"$(tmux list-keys -T prefix ${shellWord(key)} 2>/dev/null)"`;
  const isFree = `tmux show -g prefix >/dev/null && case ${binding} in ''|*${OUR_BINDING.join('*')}*) ;; *) false ;; esac`;
  const bind = tmuxString(`bind-key ${key} display-popup -E -w 90% -h 90% ${tmuxString(command)}`);
  return `if-shell ${tmuxString(isFree)} "\\\n${bind.slice(1)}`;
}

/** Our lines for the tmux config. They use no tmux braces, so that a shell can parse them too. */
function blockOf(own: Invocation, key: string): string {
  const addCount = [
    `set -gF status-right '##(##{${COUNT_OPTION}}) #{status-right}'`,
    "set -gF status-right-length '#{e|+:#{status-right-length},60}'",
  ];
  return [
    BEGIN,
    // In an option of its own, tmux takes no `#`, `%` or bracket in a path for part of a format.
    `set -g ${COUNT_OPTION} ${tmuxString(commandOf(own, ['status', '--short']))}`,
    // Guarded, so that reading the config again adds no second count.
    `if-shell -F '#{m:*${COUNT_OPTION}*,#{status-left}#{status-right}}' '' ${tmuxString(addCount.join(' ; '))}`,
    bindIfFree(key, commandOf(own, [])),
    `${END}\n`,
  ].join('\n');
}

/** None of these is bound in a plain tmux. */
export const FREE_KEYS = ['N', 'Q', 'W', 'Y', 'A'];
const BINDING = /^\s*bind(?:-key)?\s+(?:-r\s+|-T\s*prefix\s+|-N\s*(?:"[^"]*"|'[^']*')\s+)*['"]?(\w)['"]?(?=\s)/gm;

const usualConfig = (env: Environment): string => join(homeOf(env), '.tmux.conf');
const hasMarker = (text: string): boolean => [...BEGINS, ...ENDS].some((marker) => text.includes(marker));

/** The config that has our block, else the one that tmux reads last. */
export function tmuxConfig(env: Environment): UserFile {
  const bases = [dirname(ourFolder(env, 'CONFIG')), join(homeOf(env), '.config')];
  const paths = [usualConfig(env), ...bases.map((base) => join(base, 'tmux/tmux.conf'))];
  const files = paths.filter(isPresent).map(readUserFile);
  const file = files.find(({ text }) => hasMarker(text)) ?? files.at(-1) ?? readUserFile(usualConfig(env));
  if (!hasMarker(file.text.replace(BLOCK, '') + insideBlock(file.text))) return file;
  const mend = 'Delete our lines, with the comments that say "needs setup".';
  throw invalid(file.path, 'the markers around our lines do not pair up', mend);
}

function keyFor(text: string, asked: string | undefined): string {
  if (asked !== undefined && !/^([CMS]-)*([A-Za-z0-9]+|[!*+,./:=?@^_|])$/.test(asked)) {
    throw new NeedsError('usage', `--key "${asked}" is not a key that can be bound.`, 'Name one such as N, C-n or F5.');
  }
  const taken = [...text.matchAll(BINDING)].map(([, key]) => key);
  const key = asked ?? boundKey(text) ?? FREE_KEYS.find((each) => !taken.includes(each));
  if (key) return key;
  throw new NeedsError('usage', `Your tmux config binds each of ${FREE_KEYS.join(', ')}.`, 'Name a key with --key.');
}

function withBlock(text: string, block: string): string {
  if (BLOCK.test(text)) return text.replace(BLOCK, (_, gap = '') => gap + block);
  return text === '' ? block : `${text.replace(/\n?$/, '\n')}\n${block}`;
}

export function setUpTmux(options: ContextOptions, { remove, print = false, key: asked }: SetupOptions): Outcome {
  const { env } = options;
  // The entries must be printed even where the config cannot be read.
  const file = print && !remove ? (orNothing(() => tmuxConfig(env)) ?? missingFile(usualConfig(env))) : tmuxConfig(env);
  const removal = { file, text: file.text.replace(BLOCK, '') };
  if (remove) {
    const notes = BLOCK.test(file.text) ? ['A running tmux keeps the count and the key until it restarts.'] : [];
    return { changes: removeEdits(env, [removal], print), notes };
  }
  const key = keyFor(file.text, asked);
  const block = blockOf(ownInvocation(options), key);
  if (print) return { fragments: [{ file: file.path, text: block }] };
  const changes = installEdits(env, [{ file, text: withBlock(file.text, block) }], [removal], launcherWrites(env));
  const load = `${LOAD_IT} tmux source-file ${shellWord(file.path)}`;
  const use = `The prefix and then ${key} opens the inbox, unless that key is bound already.`;
  return { changes, notes: [load, use] };
}
