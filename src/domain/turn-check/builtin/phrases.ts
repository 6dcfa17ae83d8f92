import { type Branch, mayMatch, toBranches } from './literals';

export type Matcher = (text: string) => boolean;

const GAP = '\\b[^]{1,90}?\\b';
const LONG_TEXT = ' '.repeat(1000);

/**
 * A test for any of several phrasings, written as regular expressions and matched as whole words against a
 * sentence's `text`. `^` and `$` are the ends of a clause, and ` ... ` is a gap, bounded to keep matching linear.
 *
 * A hook is a fresh process, where compiling every phrasing would take 200 ms. So one is compiled only for a text
 * that holds its words.
 */
export function phrases(lines: string): Matcher {
  let branches: Branch[] | undefined;
  return (text) => {
    branches ??= toBranches(joinLines(lines).replaceAll(' ... ', GAP));
    for (let at = 0; at < branches.length; at++) {
      const branch = branches[at] as Branch;
      if (!mayMatch(text, branch)) continue;
      branch.pattern ??= compile(branch.source);
      if (branch.pattern.test(text)) return true;
    }
    return false;
  };
}

/** A word class, for use inside `phrases`. */
export function oneOf(lines: string): string {
  return `(?:${joinLines(lines)})`;
}

function joinLines(lines: string): string {
  return lines.trim().replace(/\n */g, '|');
}

function compile(source: string): RegExp {
  const pattern = new RegExp(`\\b${source}\\b`, 'm');
  // V8 goes straight to machine code for a long text, and skips a bytecode pass that costs several times more.
  pattern.test(LONG_TEXT);
  return pattern;
}
