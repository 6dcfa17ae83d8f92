import { withoutCodeSpans } from '../text/sentences';

const SIGN = '[$€£¥₹₩₽₺₪₫฿₱₿＄￥￡]';
const DIGIT = '[\\d０-９]';
const SCALE = '(?:[kKmMbB]|bn|thousand|million|billion|[十百千万億]{1,3})?';
const CODES =
  'USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|INR|KRW|SGD|HKD|TWD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|ILS|AED|THB|IDR|VND|UAH|RUB|HUF|RON|NGN|MYR|SAR|ARS|ETH|BTC|USDC|USDT|usd|eur|gbp|jpy';
const NAMES =
  'Dollar|dollar|Euro|euro|Yen|yen|yuan|rupee|franc|peso|pound|cent|bucks|quid|kr|kronor|kroner|zł|reais|ruble';
const CODE = `(?:${CODES})`;
const NAME = `(?:US |U\\.S\\. )?(?:${NAMES})s?`;
const GAP = '[ \\xa0\\u202f]?';

const AMOUNT = [
  `(?<!\\$)${SIGN}${GAP}\\.?${DIGIT}`,
  `\\b${CODE}${GAP}${DIGIT}`,
  `${DIGIT}${GAP}${SCALE}${GAP}(?:${SIGN}(?![\\w{(])|-?(?:${CODE}|${NAME})\\b|円|元|ドル|ユーロ|원)`,
  `\\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twenty|thirty|forty|fifty|hundred|thousand|million) ${NAME}\\b`,
  '[十百千万億]円',
  `\\bRs\\.?${GAP}${DIGIT}`,
].join('|');

const CURRENCY_WORDS = `${CODES}|${NAMES}|Rs`.split('|');

export function statesAmount(text: string): boolean {
  // `AMOUNT` takes milliseconds to compile, which text with no trace of a currency need not pay.
  const mayNameCurrency = /[$\u0080-\uffff]/.test(text) || CURRENCY_WORDS.some((word) => text.includes(word));
  return mayNameCurrency && new RegExp(AMOUNT).test(text);
}

const SPENDING =
  /\b(?:buy|purchas|pay(?:s|ing)?\b|paid|cost|spend|bill|charg|fees?\b|subscri|renew|upgrad|budget)|\b(?:a|per|each) (?:month|year|day|hour|seat|user)\b|\d ?\/ ?(?:mo|yr|year|day|h|seat|user)/i;
const PARAMETER_WORDS =
  /placeholder|param|\barg|positional|variable|\bbind|capture|\bgroup|backref|regex|replace|\b(?:shell|bash|script|awk|sed|echo|perl|nginx|query|sql|where|values)\b/i;
const PRICE_BEFORE = /\b(?:costs?|pays?|spends?|for|at|about|only|extra) $/i;
const PRICE_AFTER = /^(?: ?\/ ?(?:mo|yr|year|day|h|seat|user)| (?:a|an|per|each|more|extra|monthly|plan|tier|fee)\b)/i;
/** `$1` to `$99`, with nothing after it that only an amount has. */
const NUMBERED = /\$(\d\d?)(?![\dkKmMbB]|[.,]\d| (?:thousand|million|billion))/g;

/** Blanks each `$1` that is a parameter of a query, a script or a replacement. */
function withoutParameters(text: string): string {
  const numbers = new Set(Array.from(text.matchAll(NUMBERED), ([, number]) => Number(number)));
  const isOfCode = PARAMETER_WORDS.test(text);
  const spends = SPENDING.test(text);
  return text.replace(NUMBERED, (found: string, digits: string, index: number) => {
    const number = Number(digits);
    const before = text.slice(Math.max(0, index - 12), index);
    if (PRICE_AFTER.test(text.slice(index + found.length, index + found.length + 12))) return found;
    if (spends && (!isOfCode || PRICE_BEFORE.test(before))) return found;
    const isInSeries = numbers.has(number - 1) && (isOfCode || numbers.has(1));
    const isParameter = isInSeries || (number <= 9 && (isOfCode || /(?:[=<>] ?|["'])$/.test(before)));
    return isParameter || number <= 1 ? '…' : found;
  });
}

/** Ignores parameters, and code spans unless the text speaks of paying. */
export function namesMoney(text: string): boolean {
  if (!statesAmount(text)) return false;
  const prose = withoutCodeSpans(text, '…');
  return statesAmount(withoutParameters(SPENDING.test(prose) ? text.replace(/`\$\d`/g, '…') : prose));
}

const DISPLAY =
  /\b(?:format|display|show|render|print|round|pars|label|typo|test|fixture|example|placeholder|banner|locale|text\b)/i;

/** Whether an amount is only what some code shows or computes, as in "Format 1200 as $1,200.00". */
export function onlyShowsMoney(text: string): boolean {
  return DISPLAY.test(text) && !SPENDING.test(text);
}
