// The programs that need no rule at the end of a pipe, as long as they name no file and run nothing.

interface Filter {
  /** Its flags that take no value, or have it attached. */
  flags?: RegExp;
  /** Its flags that take the next word as their value. */
  valued?: RegExp;
  /** How many other words it takes. One more would be a file. */
  operands?: number;
  /** What each of those must look like. */
  operand?: RegExp;
}

const ENDS: Filter = { flags: /^-([nc]?\d+|n\+\d+|-(lines|bytes)=\+?\d+)$/, valued: /^-[nc]$/ };
const SEARCH: Filter = {
  flags: /^-([EFPaivcnoqswx]+|[Fivn]*[ABCm]\d+|-color(=\w+)?|-line-buffered)$/,
  valued: /^-[ABCm]$/,
  operands: 1,
};

const FILTERS = new Map<string, Filter>([
  ['head', ENDS],
  ['tail', ENDS],
  ['grep', SEARCH],
  ['egrep', SEARCH],
  // To ripgrep, `-E` names an encoding.
  ['rg', { ...SEARCH, flags: /^-([FPaivcnoqswx]+|[Fivn]*[ABCm]\d+|-color=\w+|-line-buffered)$/ }],
  ['wc', { flags: /^-[lwcm]+$/ }],
  ['sort', { flags: /^-([nruhVfb]+|k[\d,.nr]+|t.)$/, valued: /^-[kt]$/ }],
  ['uniq', { flags: /^-[cdui]+$/ }],
  ['cut', { flags: /^-([cf][\d,-]+|d.)$/, valued: /^-[cdf]$/ }],
  ['tr', { flags: /^-[ds]+$/, operands: 2 }],
  ['cat', { flags: /^-[nv]$/ }],
  ['sed', { flags: /^-n$/, operands: 1, operand: /^\d+(,(\d+|\$))?p$/ }],
  // Its language can read the environment and other files.
  ['jq', { flags: /^-[rceSsM]+$/, operands: 1, operand: /^(?!.*(env|import|include|modulemeta|\$__))/is }],
]);

export function isPlainFilter([program = '', ...args]: readonly string[]): boolean {
  const filter = FILTERS.get(program);
  if (!filter) return false;
  const { flags, valued, operands = 0, operand = /^/ } = filter;
  let left = operands;
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? '';
    // Once a pattern is given so, any other word is a file.
    if (/grep|rg/.test(program) && (word === '-e' || (word === '--' && at === args.length - 2))) {
      if (left === 0 && (word === '--' || !args.slice(0, at).includes('-e'))) return false;
      [left, at] = [0, at + 1];
    } else if (valued?.test(word)) at++;
    else if (word.startsWith('-') ? !flags?.test(word) : left-- === 0 || !operand.test(word)) return false;
  }
  return left === 0 || program === 'tr' || program === 'jq';
}
