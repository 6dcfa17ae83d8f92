/** Text for a notice or a log: no control character, line break or mark that changes the direction of writing. */
export function asPlainLine(text: string): string {
  return text
    .replace(/\p{Bidi_Control}/gu, '')
    .replace(/[\p{Cc}\p{Zl}\p{Zp} ]+/gu, ' ')
    .trim();
}
