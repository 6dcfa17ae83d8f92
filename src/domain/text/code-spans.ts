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
