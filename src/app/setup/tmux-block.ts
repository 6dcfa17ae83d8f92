import { shellWord } from '../../domain/text/shell-words';
import { commandOf, type Invocation, invocationIn, oneLine } from '../../system/settings/invocation';

// Some configs, such as Oh my tmux's, are also run as a shell script with the first two columns cut off. To that shell,
// our markers make the block a here-document for a command that does nothing and keeps the exit status.
const BEGIN = "# (exit $?) <<'end of needs setup' # added by needs setup";
const END = '# end of needs setup';
const BEGINS = [BEGIN, '# >>> added by needs setup >>>'];
const ENDS = [END, '# <<< added by needs setup <<<'];
export const MARKERS = [...BEGINS, ...ENDS];

const anyOf = (lines: string[]): string => `(?:${lines.map((line) => line.replace(/[$()?]/g, '\\$&')).join('|')})`;
export const BLOCK = new RegExp(`(^\\r?\\n)?^${anyOf(BEGINS)}\\r?\\n([^]*?)^${anyOf(ENDS)}\\r?(\\n|$)`, 'm');

export const COUNT_OPTION = '@needs-status';
/** What `list-keys` shows of our binding, in this order. */
export const OUR_BINDING = ['display-popup', '90%', '/needs'];

export function insideBlock(text: string): string {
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

/** Only the server knows what a sourced file or a plugin has bound. A binding of ours is replaced. */
function bindIfFree(key: string, command: string): string {
  const binding = `"$(tmux list-keys -T prefix ${shellWord(key)} 2>/dev/null)"`;
  const isFree = `tmux show -g prefix >/dev/null && case ${binding} in ''|*${OUR_BINDING.join('*')}*) ;; *) false ;; esac`;
  const bind = tmuxString(`bind-key ${key} display-popup -E -w 90% -h 90% ${tmuxString(command)}`);
  return `if-shell ${tmuxString(isFree)} "\\\n${bind.slice(1)}`;
}

/** It has no braces, so that it is valid shell syntax as it stands too. */
export function blockOf(own: Invocation, key: string): string {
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
