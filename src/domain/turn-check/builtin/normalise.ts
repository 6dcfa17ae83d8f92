const CONTRACTION =
  /\b(?:can't|can not|won't|let's|lmk)\b|(?:n't|'ll|'re|'ve|'m|'d)\b|(?<=\b(?:it|that|what|t?here|who|everything|nothing|one))'s\b/g;
const SPELLED_OUT: Record<string, string> = {
  "can't": 'cannot',
  'can not': 'cannot',
  "won't": 'will not',
  "let's": 'let us',
  lmk: 'let me know',
  "n't": ' not',
  "'ll": ' will',
  "'re": ' are',
  "'ve": ' have',
  "'m": ' am',
  "'d": ' would',
  "'s": ' is',
};
const CLAUSE_BREAK = /[;:] | ?[—→] ?| – | --? |, (?=(?:then|so|but|please|and then) )/;
/** In "I will merge, then run the tests", the second verb is the agent's too, and no command. */
const CARRIED_SUBJECT = /, (?:and )?then(?! (?:i|we|you|the|it|tell me|let me)\b)(?<=\bi will [^;:—]{1,220})/g;
/** "Once it is up, …", "To finish, …", "Sam, …": what follows the comma is a clause of its own. */
const FRONTED =
  /^((?:once|when|whenever|after|if|to|before|while|since|because|as|for|in|on|from|with|until) [^,]{1,140}|[a-z]{2,14}), /;
const OPENERS =
  /^(?:(?:and|but|so|or|now|just|also|then|first|next|finally|simply|okay|ok|meanwhile|currently|fully),? (?!i |we )){1,3}/;

/** Strips markup, and replaces each code span, URL and quotation with one word so that it matches no rule. */
export function withoutMarkup(line: string): string {
  let text = line.replaceAll('‘', "'").replaceAll('’', "'").replaceAll('？', '? ');
  // Each test spares a fresh process the compiling of a pattern that most lines do not need.
  if (text.includes('`')) text = text.replace(/``[^`].{0,300}?``|`[^`]{1,300}`/g, 'SNIPPET');
  if (text.includes('](')) text = text.replace(/\[([^[\]]{0,200})\]\([^()]{0,400}\)/g, '$1');
  if (text.includes('://')) text = text.replace(/\bhttps?:\/\/\S{0,400}[^\s.,;:!?)*]/g, 'URL');
  if (text.includes('"') || text.includes('“'))
    text = text.replace(/["“][^"“”]{1,300}["”]/g, (quote) => ('.!'.includes(quote.at(-2) ?? ' ') ? 'QUOTE.' : 'QUOTE'));
  if (text.includes("?'")) text = text.replace(/(?<![\w'])'[^']{1,200}\?'/g, 'QUOTE');
  return text
    .replace(/\b(e\.g|i\.e|vs|etc|approx)\.(?! [A-Z])/g, '$1')
    .replace(/[*_]|[^ -~\u00c0-\u1fff—–→…\u3040-\ud7ff]/g, (mark) => (mark === '*' ? '' : ' '))
    .replace(/ {2,}/g, ' ')
    .trim();
}

/** Lower case with contractions spelled out, one clause a line, and no final punctuation. */
export function toClauses(sentence: string): string {
  return sentence
    .toLowerCase()
    .replace(CONTRACTION, (short) => SPELLED_OUT[short] ?? short)
    .replace(/^\(|[.!?:…) ]{1,8}$/g, '')
    .replace(CARRIED_SUBJECT, '$& i will')
    .split(CLAUSE_BREAK)
    .flatMap((clause) => clause.replace(OPENERS, '').replace(FRONTED, '$1\n').split('\n'))
    .map((clause) => clause.replace(OPENERS, ''))
    .join('\n');
}
