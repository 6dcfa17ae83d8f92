/** Text that a match must contain: every entry, where a list means any one of its branches. */
export type Literals = (string | Literals[])[];

export interface Branch {
  source: string;
  literals: Literals;
}

const QUANTIFIER = '(?:[?*+]|\\{[\\d,]+\\})?\\??';
const TOKEN = new RegExp(
  `((?:[a-z0-9 ,%~/'-](?![?*+{]))+)|\\||\\(\\?<?[:=!]|(?:\\\\.|\\[[^\\]]*\\]|[^])${QUANTIFIER}`,
  'g',
);

/** Splits a regular expression at its outermost `|`, and finds what each branch needs. Groups must be `(?…)`. */
export function toBranches(source: string): Branch[] {
  const branches: Branch[] = [];
  const outer: { choices: Literals[]; literals: Literals; isLookaround: boolean }[] = [];
  let choices: Literals[] = [];
  let literals: Literals = [];
  let start = 0;
  for (let match = TOKEN.exec(source); match; match = TOKEN.exec(source)) {
    const token = match[0];
    if (match[1]) {
      if (token !== ' ') literals.push(token);
    } else if (token === '|') {
      if (outer.length > 0) choices.push(literals);
      else {
        branches.push({ source: source.slice(start, match.index), literals });
        start = match.index + 1;
      }
      literals = [];
    } else if (token[0] === '(') {
      outer.push({ choices, literals, isLookaround: token !== '(?:' });
      choices = [];
      literals = [];
    } else if (token[0] === ')') {
      const group = outer.pop();
      if (!group) throw new SyntaxError(`Unmatched ")" in ${source}`);
      choices.push(literals);
      if (token === ')' && !group.isLookaround) group.literals.push(choices);
      choices = group.choices;
      literals = group.literals;
    }
  }
  branches.push({ source: source.slice(start), literals });
  return branches;
}

/** Indexed loops, since this runs thousands of times before V8 has optimised anything. */
export function containsAll(text: string, literals: Literals): boolean {
  for (let at = 0; at < literals.length; at++) {
    const entry = literals[at] as Literals[number];
    if (!(typeof entry === 'string' ? text.includes(entry) : containsAny(text, entry))) return false;
  }
  return true;
}

function containsAny(text: string, choices: Literals[]): boolean {
  for (let at = 0; at < choices.length; at++) {
    if (containsAll(text, choices[at] as Literals)) return true;
  }
  return false;
}
