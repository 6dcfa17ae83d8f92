const STOPS = /([.!?。！？｡]+)["'’”)\]*_」』）]*/g;
const WIDE_STOP = /[。！？｡]/;
/** Anything but spaces and ASCII, general or CJK punctuation. */
const CONTENT = /[^\s!-/:-@[-`{-~\u2000-\u206f\u3000-\u3004\u3008-\u301f！？（）｡]/;
const NEVER_LAST = /(?:^|[^\w.])(?:e\.g|i\.e|vs|cf|viz|approx|incl|excl|esp|resp|a\.k\.a|w\.r\.t|mr|mrs|dr|prof)$/i;
const SOMETIMES_LAST = /(?:^|[^\w.])(?:etc|al|inc|ltd|corp|co|(?:[a-z]\.){1,3}[a-z])$/i;
const BEFORE_A_NUMBER =
  /(?:^|[^\w.])(?:no|fig|ca|est|ver|rev|pp?|max|min|avg|jan|feb|mar|apr|ju[nl]|aug|sept?|oct|nov|dec)$/i;
const LIST_NUMBER = /(?:^|\n|[:.] ) {0,3}\d{1,2}$/;

/** `before` and `after` are the few characters on each side of the stop. */
function endsSentence(before: string, stop: RegExpExecArray, after: string): boolean {
  const stops = stop[1] ?? '';
  const quoted = stop[0] !== stops;
  if (WIDE_STOP.test(stops)) return !(/[」』]/.test(stop[0]) && /^[ぁ-ん]/.test(after));
  if (/^\S/.test(after) || stops.endsWith('..') || before.endsWith(' ')) return false;
  const next = after.trimStart();
  if (quoted && /^[a-z]/.test(next) && !stop[0].includes('*')) return false;
  if (stops !== '.') return true;
  if (NEVER_LAST.test(before) || LIST_NUMBER.test(before)) return false;
  if (BEFORE_A_NUMBER.test(before)) return !/^[\d$€£¥]/.test(next);
  return !SOMETIMES_LAST.test(before) || /^[A-Z]/.test(next);
}

/** Words after the last stop are a sentence too. Punctuation alone is none. */
export function countSentences(text: string): number {
  const prose = withoutCodeSpans(text, 'Code');
  let count = 0;
  let start = 0;
  for (const stop of prose.matchAll(STOPS)) {
    const end = stop.index + stop[0].length;
    const before = prose.slice(Math.max(0, stop.index - 12), stop.index);
    if (!endsSentence(before, stop, prose.slice(end, end + 8))) continue;
    if (CONTENT.test(prose.slice(start, end))) count++;
    start = end;
  }
  return CONTENT.test(prose.slice(start)) ? count + 1 : count;
}

/** Replaces each Markdown code span or fenced block with `filler`. A backtick that is never closed is plain text. */
export function withoutCodeSpans(text: string, filler: string): string {
  if (!text.includes('`')) return text;
  const lastRun = new Map<number, number>();
  for (const run of text.matchAll(/`+/g)) lastRun.set(run[0].length, run.index);
  let result = '';
  let done = 0;
  let open = 0;
  for (const run of text.matchAll(/`+/g)) {
    const size = run[0].length;
    if (open === size) {
      open = 0;
      done = run.index + size;
    } else if (open === 0 && lastRun.get(size) !== run.index) {
      open = size;
      result += text.slice(done, run.index) + filler;
    }
  }
  return result + text.slice(done);
}
