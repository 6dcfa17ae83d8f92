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
/** More than this tells nothing new. */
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
  // A generated value can hold a short word by chance.
  if (value.length >= 14 && looksRandom(value)) return false;
  const words = partsOf(value).filter((part) => part.length > 2);
  return words.some((word) => DISCLAIMER.test(word)) || (!/\d/.test(value) && words.some(isStockPassword));
}
