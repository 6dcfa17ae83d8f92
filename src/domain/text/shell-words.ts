const WORD = /(?:'[^']*'|"[^"$`\\]*"|\\.|[^\s'"\\$`;&|<>()#])+/g;

/** One word for any shell. Inside quotes, fish still acts on a backslash and csh on a `!`, so those stand outside. */
export function shellWord(word: string): string {
  return /^[\w/.,:=@+-]+$/.test(word) ? word : `'${word.replace(/['\\!]/g, "'\\$&'")}'`;
}

/** The words of a plain command; nothing for one with a pipe, a variable or the like. */
export function wordsOf(command: string): string[] | undefined {
  if (!/^[ \t]*$/.test(command.trim().replace(WORD, ''))) return undefined;
  const unquoted = (word: string): string => word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, '$1$2$3');
  return (command.match(WORD) ?? []).map(unquoted);
}
