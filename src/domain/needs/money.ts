import { withoutCodeSpans } from '../text/code-spans';

const SIGN = '[$€£¥₹₩₽₺₪₫฿₱₿＄￥￡]';
const DIGIT = '[\\d０-９]';
const SCALE = '(?:[kKmMbB]|bn|thousand|million|billion|[十百千万億]{1,3})?';
const CODE =
  '(?:USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|INR|KRW|SGD|HKD|TWD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|ILS|AED|THB|IDR|VND|UAH|BTC|USDC|USDT|usd|eur|gbp|jpy)';
const NAME = '(?:(?:US |U\\.S\\. )?[Dd]ollars?|[Ee]uros?|[Yy]en|yuan|rupees?|francs?|pesos?|pounds?|cents?|bucks)';
const GAP = '[ \\xa0\\u202f]?';

const AMOUNT = [
  `(?<!\\$)${SIGN}${GAP}\\.?${DIGIT}`,
  `\\b${CODE}${GAP}${DIGIT}`,
  `${DIGIT}${GAP}${SCALE}${GAP}(?:${SIGN}(?![\\w{(])|-?(?:${CODE}|${NAME})\\b|円|元|ドル|ユーロ|원)`,
  `\\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twenty|thirty|forty|fifty|hundred|thousand|million) ${NAME}\\b`,
  '[十百千万億]円',
].join('|');

export function statesAmount(text: string): boolean {
  return new RegExp(AMOUNT).test(text);
}

/** Ignores code spans, where `$1` is a parameter. */
export function namesMoney(text: string): boolean {
  return statesAmount(withoutCodeSpans(text, '…'));
}
