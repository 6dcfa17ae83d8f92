import { readFileSync } from 'node:fs';
import { orNothing } from '../../domain/errors';
import { type Invocation, invocationIn } from '../../system/settings/invocation';

const JSON_STRING = /"(?:[^"\\\n]|\\.)*"/g;

/** Our hooks, found by their text, so that neither the file's layout nor the set-up code is needed. */
export function hooksIn(file: string): Invocation[] {
  const strings = orNothing(() => readFileSync(file, 'utf8').match(JSON_STRING)) ?? [];
  return [...new Set(strings.filter((text) => text.includes(' hook ')))]
    .flatMap((text) => orNothing(() => invocationIn(JSON.parse(text))) ?? [])
    .filter(({ args }) => args[0] === 'hook');
}
