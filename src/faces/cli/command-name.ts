/** The first word that is not one of the flags which may come before a command. */
export function commandNameIn(argv: readonly string[]): string | undefined {
  return argv.find((word, index) => !word.startsWith('-') && argv[index - 1] !== '--dir');
}
