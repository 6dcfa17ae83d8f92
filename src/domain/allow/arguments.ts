import type { Runs } from './programs';

// The arguments that make more of a command than its first words say. A rule covers one only by having that very word.

/** Flags that name a program or code to run, or a folder to empty, whichever program they are given to. */
const RISKY =
  /^--?(exec|execdir|ok|okdir|toolexec|vettool|overlay|ldflags|fprint[f0]?|fls|eval|evaluate|call|pre|shell|shell-mode|require|import|loader|config|rsh|hostname-bin|init-script|compress-program|basetemp)(=|$)/;

const FOR_NPM = /^-+(node-o|script-s|she|userc|globalc|cal)|^env$/;
const DISCARDS = /^(\.|--|:\/|-[a-zA-Z]*f.*|--(f|disc).*)$/;

/** The same for one program, or one subcommand. Most of these take the start of a flag for the whole. */
const RISKY_IN = new Map([
  ['git', /^(-[a-zA-Z]*[xO]|--(ex$|exe|ext|upl|rece|op$|ope|output(=|$)|ha|forc|del|mir)|--(ex|op)=|ext::)/],
  ...['checkout', 'switch'].map((verb) => [`git ${verb}`, DISCARDS] as const),
  ['git clone', /^-[a-zA-Z]*[uc]|^--(c|te)/],
  ...['npm', 'pnpm', 'yarn'].map((name) => [name, FOR_NPM] as const),
  ['make', /^(-[a-zA-Z]*[Ef]|--(ev|f|m)|[^-].*=)|\$/s],
  ['pytest', /^(-[a-zA-Z]*o|--override)/],
  ['go', /^--?w$/],
  ['tar', /^(-[a-zA-Z]*[IF]|--(to-c|check|use|rsh|info|new-v))/],
  ['rsync', /^-[a-zA-Z]*e/],
  // The shell's own `test -v` and `printf -v` evaluate an array's index.
  ['test', /^-v/],
  ['printf', /^-v/],
]);

/** What such a flag runs may be given in any of the words that follow it. */
export function hasRiskyFlag(words: readonly string[], { name, end }: Runs): boolean {
  const own = [name, name.split(' ')[0] ?? ''].flatMap((each) => RISKY_IN.get(each) ?? []);
  return words.some((word, at) => RISKY.test(word) || (at >= end && own.some((pattern) => pattern.test(word))));
}

const ADDRESS = /:\/\/|(^|=)(data|file):|^[\w.-]+@[\w.-]+:/;
/** Some programs expand these themselves. */
const EXPANDED = /^~|^-.*\$[\w{(]/s;
/** No file has a longer name. */
const MOST_IN_NAME = 255;

/** Whether an argument names an address, or a file outside the project. A flag may have several paths in its value. */
export function leadsOut(word: string, isInside: (path: string) => boolean): boolean {
  if (ADDRESS.test(word) || EXPANDED.test(word)) return true;
  const parts = /^(-|[\w.-]+=)/.test(word) ? word.split(/[=:,\s]/) : [word];
  return parts.some((part) => {
    const path = part.replace(/^(-\w+|@)/, '');
    const mayBePath = /^\/|\.\./.test(path) || (path.length <= MOST_IN_NAME && /^[^\n]+$/.test(path));
    return path.startsWith('~') || (mayBePath && path !== '/dev/null' && !isInside(path));
  });
}
