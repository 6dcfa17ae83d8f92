const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Undoes the C-style quoting of git and GNU diff, whose octal escapes are UTF-8 bytes. */
export function unquoted(name: string): string {
  if (name.length < 2 || !name.startsWith('"') || !name.endsWith('"')) return name;
  const bytes = Buffer.from(name.slice(1, -1)).toString('latin1');
  const plain = bytes.replace(/\\([0-7]{3}|.)/gs, (_, code: string) =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
  );
  return Buffer.from(plain, 'latin1').toString();
}

/** Quotes a name only where a header line could not hold it as it is. */
export function headerQuoted(name: string): string {
  if (!/[\x00-\x1f"\\\u2028\u2029]|\s$/.test(name)) return name;
  const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return `"${name.replace(/[\x00-\x1f"\\]/g, octal)}"`;
}

/** The name on a `---` or `+++` line; undefined for `/dev/null`. `diff -N` dates a missing file at the epoch. */
export function headerName(line: string): { name: string | undefined; atEpoch: boolean } {
  const [field = '', time = ''] = line.slice(4).split('\t', 2);
  const name = unquoted(line.includes('\t') ? field : field.trim());
  return { name: name === '/dev/null' ? undefined : name, atEpoch: /^(1970-01-01|1969-12-31) \d\d:\d0:00/.test(time) };
}

/** The two names after `diff --git`. Unquoted names may hold spaces, but then the halves are equally long. */
export function gitNames(both: string): [string, string] {
  const quote = both.endsWith('"') ? both.lastIndexOf(' "') : -1;
  const middle = (both.length - 1) / 2;
  const cut = quote > 0 ? quote : both[middle] === ' ' ? middle : both.lastIndexOf(' ');
  return [unquoted(both.slice(0, Math.max(cut, 0))), unquoted(both.slice(cut + 1))];
}

/** `a/` and `b/`, or one of git's mnemonic prefixes. */
export const PREFIX = /^[abciow12]\//;

export function arePrefixed(oldName: string, newName: string): boolean {
  return PREFIX.test(oldName) && PREFIX.test(newName) && oldName[0] !== newName[0];
}
