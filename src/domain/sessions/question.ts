const QUESTION = /[?？؟]["'”’*_)\]]*$/;
const REQUEST = /\b(please(?! let me know)|need you to)\b/i;

function asks(sentence: string): boolean {
  return QUESTION.test(sentence) || REQUEST.test(sentence);
}

/** A message from its last question or request to the end of that line. A row has no room for what leads up to it. */
export function questionIn(message: string): string | undefined {
  const lines = message.replace(/```[\s\S]*?```/g, '').split('\n');
  const sentences = lines
    .map((line) => line.trim().split(/(?<=[.!?]\*{0,2}) +(?![a-z])|(?<=[。！？])/))
    .findLast((each) => each.some(asks));
  if (!sentences) return undefined;
  // "Drop it? Or keep it?" is one question.
  const start = sentences.slice(0, sentences.findLastIndex(asks)).findLastIndex((each) => !asks(each)) + 1;
  return sentences.slice(start).join(' ').replaceAll('**', '');
}
