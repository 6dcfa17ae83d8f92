// Shell completion: the scripts that `needs completion` prints, and `needs complete`, which they call.
import type { Command, Option } from 'commander';
import { OWNERS, SIDES } from '../../../../schemas/board';
import { KINDS } from '../../../../schemas/names';
import { LEVELS } from '../../../../schemas/need';
import { AGENT_STATES } from '../../../../schemas/session';
import { boardItems, openBoard } from '../../../app/board/read';
import type { Context } from '../../../app/context/context';
import { listNeeds } from '../../../app/needs/list';
import { showNeed } from '../../../app/needs/show';
import { TARGET_NAMES } from '../../../app/setup/setup';
import { indexedStatus, listedSessions } from '../../../app/status/status';
import { showSet } from '../../../app/substates/read';
import { hookNames } from '../../../clients/all';
import { visible } from '../../../domain/text/visible';
import { checkedWord } from '../../../domain/text/words';
import { gistOf } from '../../../domain/words/sessions';
import { truncate } from '../../terminal/text';
import { type Cli, type Define, example } from '../cli';

// Each script only asks `needs complete`, which knows every command and flag, and the open needs.
// It prints one candidate a line, then a tab and a description; or the word FILES where a path belongs.

const FILES = ':files';

const BASH = `_needs() {
  local line words=("\${COMP_WORDS[@]:1:COMP_CWORD}")
  [[ \${COMP_WORDS[0]##*/} == substates ]] && words=(substates "\${words[@]}")
  COMPREPLY=()
  while IFS= read -r line; do
    if [[ $line == ${FILES} ]]; then
      compopt -o default 2>/dev/null
    else
      COMPREPLY+=("\${line%%$'\\t'*}")
    fi
  done < <(needs complete -- "\${words[@]}" 2>/dev/null)
}
complete -F _needs needs substates`;

const ZSH = `#compdef needs substates
_needs() {
  local -a typed lines
  typed=("\${(@Q)words[2,CURRENT]}")
  [[ \${words[1]:t} == substates ]] && typed=(substates "\${typed[@]}")
  lines=(\${(f)"$(needs complete -- "\${typed[@]}" 2>/dev/null)"})
  if [[ \${lines[1]} == ${FILES} ]]; then
    _files
  else
    lines=("\${(@)lines/$'\\t'/:}")
    _describe -V needs lines
  fi
}
if [[ \${funcstack[1]} == _needs ]]; then _needs "$@"; else compdef _needs needs substates; fi`;

const FISH = `function __needs_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    string match -qr '(^|/)substates$' -- $words[1]; and set words needs substates $words[2..]
    set -l lines (needs complete -- $words[2..] "$current" 2>/dev/null)
    if test "$lines[1]" = ${FILES}
        __fish_complete_path "$current"
    else if set -q lines[1]
        printf '%s\\n' $lines
    end
end
complete -c needs -f -k -a '(__needs_complete)'
complete -c substates -f -k -a '(__needs_complete)'`;

const SCRIPTS = { bash: BASH, zsh: ZSH, fish: FISH };

type Candidate = [word: string, description?: string];

/** What has been typed before the word that is being completed. */
interface Typed {
  command: Command;
  operands: string[];
  values: Map<string, string>;
  /** The flag whose value comes next. */
  pending: Option | undefined;
}

const words = (list: readonly string[]): Candidate[] => list.map((word) => [word]);

const FLAG_VALUES: Record<string, readonly string[]> = { kind: KINDS, level: LEVELS, whose: OWNERS, as: SIDES };
const FIXED_OPERANDS: Record<string, readonly string[][]> = {
  report: [[...AGENT_STATES]],
  setup: [TARGET_NAMES],
  hook: [hookNames()],
  completion: [Object.keys(SCRIPTS)],
  mark: [[], ['stopped', 'running']],
};
/** A shell puts a candidate on the command line as it is, and agents choose board keys and session ids. */
const SAFE_WORD = /^[\w./@+=-]+$/;

function read(program: Command, before: readonly string[]): Typed {
  const typed: Typed = { command: program, operands: [], values: new Map(), pending: undefined };
  for (const word of before) {
    const { command, pending } = typed;
    const child = typed.operands.length === 0 && command.commands.find((each) => each.name() === word);
    typed.pending = undefined;
    if (pending) typed.values.set(pending.name(), word);
    else if (word.startsWith('-'))
      typed.pending = command.options.find((option) => option.long === word && option.required);
    else if (child) typed.command = child;
    else typed.operands.push(word);
  }
  return typed;
}

function needsOf(context: Context, command: string): Candidate[] {
  const { needs } = listNeeds(context);
  const undelivered = ['rule', 'withdraw', 'comment'].includes(command) ? [] : indexedStatus(context).undelivered;
  return [...needs, ...undelivered].map(({ id, title }) => [id, title]);
}

function operandsOf({ command, operands, values }: Typed, cli: Cli): Candidate[] {
  const fixed = FIXED_OPERANDS[command.name()]?.[operands.length];
  if (fixed) return words(fixed);
  const last = command.registeredArguments.at(-1);
  const name = (command.registeredArguments[operands.length] ?? (last?.variadic ? last : undefined))?.name();
  if (name === undefined) return [];
  if (name === 'dir') return [[FILES]];
  cli.dir = values.get('dir');
  const context = cli.context({ quiet: true });
  const group = command.parent?.name();
  if (group === 'substates') return name === 'id' ? showSet(context).states.map(({ id, name }) => [id, name]) : [];
  if (group === 'board') {
    const { items } = boardItems(openBoard(context, { board: values.get('board') }));
    return name === 'key' ? items.map(({ key, about }) => [key, about]) : [];
  }
  if (name === 'id') return needsOf(context, command.name());
  if (name === 'session') return listedSessions(context).map((session) => [session.id, gistOf(session)]);
  return name === 'key' ? showNeed(context, operands[0] ?? '').options.map(({ key, label }) => [key, label]) : [];
}

function candidatesFor(typed: Typed, current: string, cli: Cli): Candidate[] {
  const { command, pending } = typed;
  const help = command.createHelp();
  if (pending) return /<(file|path)>/.test(pending.flags) ? [[FILES]] : words(FLAG_VALUES[pending.name()] ?? []);
  if (current.startsWith('-'))
    return help.visibleOptions(command).map(({ long = '', description }) => [long, description]);
  if (command.commands.length > 0)
    return help.visibleCommands(command).map((each) => [each.name(), each.description()]);
  return operandsOf(typed, cli);
}

export const defineCompletion: Define = (command, cli) => {
  example(command, 'eval "$(needs completion bash)"', 'needs completion fish | source')
    .argument('<shell>', 'bash, zsh or fish')
    .action((typed: string) => {
      const shell = checkedWord(typed, ['bash', 'zsh', 'fish'], 'The shell');
      cli.report({ shell, script: SCRIPTS[shell] }, () => [SCRIPTS[shell]]);
    });
};

/** Prints the lines that the shell scripts read. The last word is the one under the cursor. */
export const defineComplete: Define = (command, cli) => {
  command.argument('[word...]').action((typed: string[]) => {
    const current = typed.at(-1) ?? '';
    const lines = candidatesFor(read(command.parent ?? command, typed.slice(0, -1)), current, cli)
      .filter(([word]) => word === FILES || (SAFE_WORD.test(word) && word.startsWith(current)))
      .map(([word, description]) => (description ? `${word}\t${truncate(visible(description), 70)}` : word));
    cli.print(lines);
  });
};
