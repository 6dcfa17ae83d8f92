import { createInterface } from 'node:readline/promises';
import { isTerminal, STDERR, STDIN } from '../../app/io/streams';
import { NeedsError } from '../../domain/errors';

/** `hint` says how to answer without a terminal. */
export function assertTerminal(hint: string): void {
  if (!isTerminal(STDIN) || !isTerminal(STDERR)) throw new NeedsError('usage', 'There is no terminal to ask on.', hint);
}

export async function prompt(question: string): Promise<string> {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  return (await lines.question(question).finally(() => lines.close())).trim();
}
