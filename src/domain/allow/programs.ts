import { lastPart } from '../projects';

// How many of a command's first words it takes to say what runs. `npx` does not say, and `npx vitest` does.

function setOf(names: string): Set<string> {
  return new Set(names.split(/,\s*/));
}

/** These run code that is given in their arguments or their input, or change what a later command means. */
const NEVER = setOf(`eval, ssh, su, xargs, parallel, watch, script, expect, awk, gawk, sed, tmux, screen, osascript, vi,
  vim, nvim, ed, emacs, gdb, lldb, busybox, chroot, nsenter, unshare, flock, strace, at, crontab, pwsh, powershell, cmd,
  cd, pushd, popd, export, alias, set, unset, trap, declare, typeset, local, readonly, read, mapfile, let, hash, enable,
  shopt, setopt, emulate, autoload, zmodload, fc, compgen, code, pdb, timeit, cprofile, runpy, concurrently, nodemon,
  git config, git bisect, git submodule, git difftool, git mergetool, gh alias, gh extension, npm config, npm explore,
  pnpm config, yarn config, deno eval, deno repl, bun exec, bun repl, docker run, podman run, nix, nix-shell,
  rails runner, rails console, artisan tinker, mawk, nawk, gsed, pkexec, runuser, taskset, ionice, chrt, hyperfine,
  ipython, irb, yarn workspaces, docker container run, npm c, npm conf, npm set, npm explo, npm explor`);

/** These run the command that follows, after this many words of their own. */
const WRAPPERS = new Map([
  ...[
    ...setOf(`sudo, doas, env, time, nice, nohup, command, builtin, exec, noglob, nocorrect, stdbuf, setsid, caffeinate,
      xcrun, xvfb-run, npx, bunx, pnpx, uvx, cross-env, dotenv, corepack, npm exec, npm x, pnpm exec, pnpm dlx,
      yarn exec, yarn dlx, bun x, uv run, uv tool run, poetry run, pipenv run, pdm run, hatch run, pipx run, conda run,
      bundle exec, composer exec, mise exec, mise x, asdf exec, go tool, npm exe, pixi run, mamba run, micromamba run,
      pyenv exec, rbenv exec, nodenv exec, valgrind, c8, nyc, dotenv-cli`),
  ].map((name) => [name, 0] as const),
  ...[
    ...setOf(`timeout, gtimeout, direnv exec, rustup run, yarn workspace, kubectl exec, docker exec, podman exec,
      docker container exec, docker compose exec, docker compose run, docker-compose exec, docker-compose run`),
  ].map((name) => [name, 1] as const),
]);

/** These run the file that follows. */
const INTERPRETERS = setOf(`sh, bash, zsh, dash, ksh, fish, csh, tcsh, source, ., python, pypy, py, node, nodejs, tsx,
  ts-node, ruby, perl, php, lua, rscript, julia, java, ash, mksh, deno run, go run, coverage run`);

/** Some subcommand of each of these runs anything, so its name alone does not say what runs. */
const TOOLS = setOf(`git, gh, npm, pnpm, yarn, bun, deno, uv, uv tool, poetry, pipenv, pdm, hatch, pipx, conda, bundle,
  composer, mise, asdf, direnv, rustup, cargo, go, dotnet, kubectl, docker, podman, docker container, docker compose,
  docker-compose, rails, pixi, mamba, micromamba, pyenv, rbenv, nodenv, coverage`);

/** These take any program or file in place of a subcommand. */
const RUN_ANY_NAME = setOf('pnpm, yarn, bun, pnpm run, yarn run, bun run');

// Only these flags may stand before the word that says what runs. Another might take that word as its value.
const SWITCH =
  /^(--(yes|no-install|no-pager|silent|quiet|frozen|locked|offline|no-sync|dev|all-extras|recursive|bun|rm)?|-[yqT]|\+[\w.-]+)$/;
const VALUED = /^(-[CF]|--(filter|dir|directory|cwd|prefix|project|workspace|with|extra|group|python))$/;
const INTERPRETER_SWITCH = /^(-[uBxn]|-jar|--no-warnings|--experimental-[a-z-]+)$/;
const COMPOSE_FILE = /^(-f|--file)$/;

function programOf(word: string): string {
  // `python3.12` is `python`, and macOS finds a program in any case.
  return lastPart(word.replace(/(?<=.)@.*/s, ''))
    .toLowerCase()
    .replace(/(?<=[a-z]{2})(\d[\d.]*t?)?(\.exe)?$/, '');
}

/** The place of the first word from `at` on that is no flag; nothing where an unknown flag comes first. */
function afterFlags(words: readonly string[], start: number, name: string): number | undefined {
  const isInterpreter = INTERPRETERS.has(name);
  for (let at = start; at < words.length; at++) {
    const word = words[at] ?? '';
    const [flag = ''] = word.split('=');
    if (!/^[-+]/.test(word) || word === '--version') return at;
    if (isInterpreter && /^(-m|--test|--check)$/.test(word)) return at;
    const takesValue = !isInterpreter && (VALUED.test(flag) || (/compose$/.test(name) && COMPOSE_FILE.test(flag)));
    if (takesValue) at += Number(flag === word);
    else if (!(isInterpreter ? INTERPRETER_SWITCH : SWITCH).test(word)) return undefined;
  }
  return undefined;
}

/** What a command runs: a program with its subcommands, such as `git commit`. `end` is the place after its last word. */
export interface Runs {
  name: string;
  end: number;
}

/** The one use of `sed` that is sure to run nothing. The words are joined by NUL. */
const PRINTS_LINES = /^-n(\0\d+(,(\d+|\$))?p(\0[^-\0][^\0]*)*)?$/;
const MOST_WRAPPED = 32;

function runsFrom(words: readonly string[], at: number, tool = ''): Runs | undefined {
  const word = words[at];
  if (word === undefined || at > MOST_WRAPPED || /^-(?!-version$)/.test(word)) return undefined;
  if (!tool && /^\w+=/.test(word)) return runsFrom(words, at + 1);
  // Some wrappers give their command to a shell.
  if (!/^[\w@+,.:/-]+$/.test(word)) return undefined;
  const name = tool ? `${tool} ${word}` : programOf(word);
  if (name === 'sed' && PRINTS_LINES.test(words.slice(at + 1).join('\0'))) return { name: 'sed -n', end: at + 2 };
  if (NEVER.has(name)) return undefined;
  const isTool = TOOLS.has(name) || RUN_ANY_NAME.has(name);
  const skipped = WRAPPERS.get(name);
  if (!isTool && skipped === undefined && !INTERPRETERS.has(name)) {
    const other = RUN_ANY_NAME.has(tool) ? runsFrom(words, at) : { end: at + 1 };
    return other && { name, end: other.end };
  }
  const next = afterFlags(words, at + 1, name);
  if (next === undefined) return undefined;
  if (words[next] === '--version') return { name, end: next + 1 };
  if (isTool) return runsFrom(words, next, name);
  if (skipped !== undefined) return runsFrom(words, next + skipped + Number(words[next + skipped] === '--'));
  if (words[next] === '-m') return /^(py|coverage)/.test(name) ? runsFrom(words, next + 1) : undefined;
  if (words[next]?.startsWith('-')) return name === 'node' ? { name, end: next + 1 } : undefined;
  return /(^|\/)(dev|proc)\/+(std|fd|self|\d)/.test(words[next] ?? '') ? undefined : { name: 'script', end: next + 1 };
}

/** Nothing where no first words say what runs, as the code itself is an argument. */
export function whatRuns(words: readonly string[]): Runs | undefined {
  return runsFrom(words, 0);
}

/** Their first operand is a file, a pattern or a text, which would make a rule of little use. */
const TAKE_OPERANDS = setOf(`ls, cat, head, tail, wc, grep, rg, find, fd, tree, stat, file, du, diff, nl, echo, printf,
  test, which, mkdir, touch, cp, mv, pytest, tsc, jq, lsof, pgrep, script`);

/** Their arguments decide what is harmed or where data goes, so only the whole command is suggested. */
const ONLY_WHOLE = setOf(`curl, wget, nc, scp, rsync, rm, kill, pkill, killall, chmod, chown, dd, ln, tee, open, psql,
  mysql, sqlite, redis-cli`);

/** A subcommand that has subcommands or scripts of its own. */
const GROUP = /^(gh \S+|\S+ (run|run-script|task)|git (stash|worktree|remote)|uv pip|go mod|docker (image|volume))$/;

/** How many first words make a narrow rule for this command. */
export function usualLength(words: readonly string[], { name, end }: Runs): number {
  if (ONLY_WHOLE.has(name)) return words.length;
  const goesOn = name.includes(' ') ? GROUP.test(name) : !TAKE_OPERANDS.has(name);
  return end + Number(goesOn && /^[a-z][a-z\d:_-]*$/.test(words[end] ?? ''));
}
