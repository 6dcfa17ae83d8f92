const CONTRACTIONS: [RegExp, string][] = [
  [/\bcan(?:'t| not)\b/g, 'cannot'],
  [/\bwon't\b/g, 'will not'],
  [/\blet's\b/g, 'let us'],
  [/n't\b/g, ' not'],
  [/'ll\b/g, ' will'],
  [/'re\b/g, ' are'],
  [/'ve\b/g, ' have'],
  [/'m\b/g, ' am'],
  [/'d\b/g, ' would'],
  [/\b(it|that|what|there|here|who|everything|nothing|one)'s\b/g, '$1 is'],
  [/\blmk\b/g, 'let me know'],
];
const CLAUSE_BREAK = /[;:] | ?[—→] ?| – | --? |, (?=(?:then|so|but|please|and then) )/;
/** "Once it is up, …", "To finish, …", "Sam, …": what follows the comma is a clause of its own. */
const FRONTED =
  /^((?:once|when|whenever|after|if|to|before|while|since|because|as|for|in|on|from|with|until) [^,]{1,140}|[a-z]{2,14}), /;
const OPENERS =
  /^(?:(?:and|but|so|or|now|just|also|then|first|next|finally|simply|okay|ok|meanwhile|currently),? (?!i |we )){1,3}/;

/** Markup out, and each code span, address and quotation down to one word, so that nothing in them reads as speech. */
export function withoutMarkup(line: string): string {
  return line
    .replace(/[‘’]/g, "'")
    .replace(/？/g, '? ')
    .replace(/``[^`].{0,300}?``|`[^`]{1,300}`/g, 'SNIPPET')
    .replace(/\[([^[\]]{0,200})\]\([^()]{0,400}\)/g, '$1')
    .replace(/\bhttps?:\/\/\S{0,400}[^\s.,;:!?)*]/g, 'URL')
    .replace(/["“][^"“”]{1,300}["”]/g, (quote) => (/[.!].$/.test(quote) ? 'QUOTE.' : 'QUOTE'))
    .replace(/(?<![\w'])'[^']{1,200}\?'/g, 'QUOTE')
    .replace(/\b(e\.g|i\.e|vs|etc|approx)\.(?! [A-Z])/g, '$1')
    .replace(/[*_]|[^ -~\u00c0-\u1fff—–→…\u3040-\ud7ff]/g, (mark) => (mark === '*' ? '' : ' '))
    .replace(/ {2,}/g, ' ')
    .trim();
}

/** Lower case with contractions spelled out, one clause a line, and no closing mark. */
export function toClauses(sentence: string): string {
  let text = sentence.toLowerCase();
  for (const [short, long] of CONTRACTIONS) text = text.replace(short, long);
  return text
    .replace(/[.!?:…) ]{1,8}$/, '')
    .replace(/^\(/, '')
    .split(CLAUSE_BREAK)
    .flatMap((clause) => clause.replace(OPENERS, '').replace(FRONTED, '$1\n').split('\n'))
    .map((clause) => clause.replace(OPENERS, ''))
    .join('\n');
}
