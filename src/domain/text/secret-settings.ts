// Judges a value that stands where a secret could: is it one, or a placeholder, a development default or code?

const REFERENCE = /^(?:\$[{(]|\$[A-Z_][A-Z\d_]*$|\$[a-z_]+$|#?\{|<|%(?:s$|\(|\w+%$)|\[\w+\]$|[*.x0•…_-]*$)/;
const FILLER = /x{6}|0{12}|example|placeholder|redacted|change_?me|(?:^|[-_])(?:your|here|dummy|x{4})(?:$|[-_])/i;
/** Words that people put in a value to say that it guards nothing. */
const DISCLAIMER =
  /^(?:dev|local|test(?:ing)?|demo|fake|mock|sample|default|foo|bar)$|develop|insecure|change|replace/i;
/** What tutorials use and images ship with. */
const STOCK_WORD =
  /^(?:x+|(?:my|your|db|root|user|app|dev|test)?[-_]?(?:p[a@]ssw[o0]?r?d|pass(?:phrase)?|pwd|pw|(?:super)?secret(?:password|key)?)|(?:api|access)?[-_]?token|key|root|admin|guest|user|postgres(?:ql)?|mysql|mariadb|mongo(?:db)?|redis|neo4j|rabbit(?:mq)?|minio(?:admin)?|elastic|keycloak)(?:1|123|1234)?!?$/i;
const COUNTING = /123456|abcdefg|a1b2c3d4|qwerty/i;
/** Only the start of a long value is judged. */
const JUDGED_CHARACTERS = 200;

export function isPlaceholder(value: string): boolean {
  return REFERENCE.test(value) || FILLER.test(value);
}

/** Splits at case, digits and punctuation: `dbPass2` is `db`, `Pass`, `2`. */
export function partsOf(value: string): string[] {
  return value.slice(0, JUDGED_CHARACTERS).match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
}

function isWord(part: string): boolean {
  if (part.length < 3 || /^[A-Z]{3}$/.test(part) || /\d|[^aeiouy]{5}|q[^ul]|^[^aeiouy]{4}/i.test(part)) return false;
  return part.replace(/[^aeiouy]/gi, '').length >= part.length / 6 && !/^[a-f]+$/i.test(part);
}

export function hasWord(value: string): boolean {
  return partsOf(value).some((part) => part.length > 3 && isWord(part));
}

/** Made by a generator: little of it can be read as words, or its case changes every few letters. */
export function looksRandom(value: string): boolean {
  const parts = partsOf(value);
  const { length } = parts.join('');
  if (length < 8 || !/[a-z]/i.test(value) || COUNTING.test(value)) return false;
  const inWords = parts.filter(isWord).join('').length;
  return inWords < length * 0.55 || length / parts.length < 3;
}

export function isStockPassword(value: string): boolean {
  return STOCK_WORD.test(value);
}

export function isStandIn(value: string): boolean {
  if (isStockPassword(value) || COUNTING.test(value)) return true;
  // A generated value can contain a short word by chance.
  if (value.length >= 14 && looksRandom(value)) return false;
  const words = partsOf(value).filter((part) => part.length > 2);
  return words.some((word) => DISCLAIMER.test(word)) || (!/\d/.test(value) && words.some(isStockPassword));
}

// A secret with no shape of its own is known by the name that it is given: `DB_PASSWORD=…`, `"apiKey": "…"`.

const KEYWORD = /(?:pass|pwd|_pw|secret|token|key|salt|pepper|auth|credential)[\w.-]{0,30}(?![\w.-])/.source;
const SEPARATORS = [
  // An environment file, YAML, JSON, TOML, properties, and source code with or without a type.
  /\\?["']?\]?[ \t]{0,40}(?::[ \t]?&?\w{1,12}[ \t]=|:=|=>|[:=])[ \t]{0,40}/,
  // `name: DB_PASSWORD`, with `value:` on the next line, which in a diff has a sign.
  /["']?,?\r?\n[-+]?[ \t]{0,40}"?value"?:[ \t]/,
  // XML, the arguments of a call, a Dockerfile and a flag.
  />(?=[^\s<]{1,200}<\/)|["'],[ \t]?(?=["'])|"[ \t]value=|(?<=(?:ENV |--)[\w-]{1,60})[ \t](?!-)/,
].map(({ source }) => source);
export const SETTING_VALUE = /(?:\\?["'`](?<secret>[^\s"'`\\]+)(?=\\?["'`])|(?<bare>(?<=>)[^\s<]+(?=<\/)|[^\s"'`]+))/
  .source;

/** The end of a name that may be a secret's, and all up to its value. */
export const SETTING_START = `${KEYWORD}(?<separator>${SEPARATORS.join('|')})`;

const PASSWORD =
  / (?:\w*(?:password|passwd)|(?:ssh|db|pg|store|key|require)?pass|passphrase|pwd|\w+ pw|rediscli auth)$/;
const SECRET =
  / (?:\w*(?:secret|token)|credentials?|salt|pepper|auth|(?:api|access|secret|private|signing|encryption|master|license|account|app|auth|client|service|subscription|admin) ?key)$/;
/** Endings that leave a name's meaning alone, as in `SECRET_KEY_BASE` and `DB_PASSWORD_PROD`. */
const QUALIFIERS = /(?: (?:base|prod|production|staging|live|test|dev|old|new|value|data|hex|b|v|\d+))+$/;
const NOT_PRIVATE = / (?:public|publishable|pub|site|page|cache)(?: |$)/;
/** A path, an address, a version, or a reference to a vault. */
const POINTER = /^(?:[.~]{0,2}\/[a-z._-]{3,}\/[\w./-]+$|\.{1,2}\/|[a-z][a-z\d+]*:\/\/|arn:|ENC[[(]|[~^<>=]*v?\d+\.\d+)/;
const CODE = /^[\w$.?!&*@:]*[([<{].*[)\]>{(,;]$|^[\w$]+(?:(?:\??\.|->|::)[\w$]{1,19})+[,;]?$/;
const ONE_TOKEN = /^[\w+/-]{16,}={0,2}(?=$|[;&,)}])/;
const LINE_END = /^[ \t]*(?:$|[\r\n]|#|<\/|\\)/;

export function nameBefore(text: string, end: number): string {
  const near = text.slice(Math.max(0, end - 80), end);
  let start = near.length;
  while (start > 0 && /[\w.-]/.test(near.charAt(start - 1))) start--;
  return near.slice(start);
}

/** What a name says of its value. Of `MAILGUN_KEY` we know only that it is some key. */
export function roleOfName(name: string): 'password' | 'secret' | 'key' | undefined {
  const words = ` ${partsOf(name).join(' ').toLowerCase()}`.replace(QUALIFIERS, '');
  if (NOT_PRIVATE.test(words)) return undefined;
  if (PASSWORD.test(words)) return 'password';
  if (SECRET.test(words)) return 'secret';
  return !/[a-z]/.test(name) && /. key$/.test(words) ? 'key' : undefined;
}

/** Whether a match of `SETTING_START` and `SETTING_VALUE` gives a secret's name a real value. */
export function isSecretSetting(value: string, { input, indices, groups }: RegExpExecArray): boolean {
  const name = nameBefore(input, indices?.groups?.separator?.[0] ?? 0);
  const role = roleOfName(name);
  if (!role) return false;
  const isVariable = groups?.separator === '=' && !/[a-z.]/.test(name);
  const isPassword = role === 'password';
  if (value.length < 8 || /^.{0,200}?(?:[^ -~]|\$\{)/.test(value)) return false;
  const judged = value.slice(0, 200);
  if (POINTER.test(judged) || isStandIn(judged)) return false;
  const end = indices?.[0]?.[1] ?? 0;
  const isLiteral =
    groups?.bare === undefined ||
    (isVariable && !/[,;]\w+=/.test(judged)) ||
    (LINE_END.test(input.slice(end, end + 40)) && !CODE.test(judged));
  if (!isLiteral) return looksRandom(ONE_TOKEN.exec(judged)?.[0] ?? '');
  if (looksRandom(judged) && judged.length >= (isPassword ? 10 : 16)) return true;
  // Letters and digits together, as in a password that a person chose.
  const isChosen = /\d/.test(judged) && /[a-z]/i.test(judged);
  // In an environment file nothing is code, so words count too.
  if (isVariable && (role !== 'key' || /^[^\W_]{16}/.test(judged))) return isChosen || judged.length >= 16;
  return isPassword && isChosen && !/[,;]$/.test(groups?.bare ?? '');
}
