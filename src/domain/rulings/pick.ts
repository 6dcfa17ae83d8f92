import type { FilePart } from '../../../schemas/evidence';
import type { Need } from '../../../schemas/need';
import { NeedsError } from '../errors';
import { type Divided, divided, partWith, pieceTestOf, upTo } from '../evidence/stored';
import { nameFrom } from '../text/words';
import { describePart, type Outcome } from './ruling';
import { applyOnOf } from './state';

/** `PATH`, `PATH:HUNK`, or a file as a ruling lists it. */
export type Picked = string | FilePart;

/** By its whole path, by the name that `show` prints, or else by the end of its path. */
function filesNamed(name: string, files: Divided[], cwd: string): Divided[] {
  const tail = `/${name.replace(/^(\.\/)+/, '')}`;
  const exact = files.filter(({ path }) => path === name || path === cwd + tail);
  return exact.length > 0 ? exact : files.filter(({ path }) => path.endsWith(tail));
}

/** A file's name may itself end in a colon and digits. */
function parsed(picked: Picked, files: Divided[], cwd: string): FilePart {
  if (typeof picked !== 'string') return picked;
  const [, path, hunk] = /^(.+):(\d+)$/s.exec(picked) ?? [];
  return path && filesNamed(picked, files, cwd).length === 0 ? { path, hunks: [Number(hunk)] } : { path: picked };
}

function resolved({ id, pane: { cwd }, evidence }: Need, files: Divided[], picked: Picked): Required<FilePart> {
  const { path: name, hunks } = parsed(picked, files, cwd);
  const named = filesNamed(name, files, cwd);
  const [file] = named;
  if (hunks && file?.count === 1) {
    // Its diff may show several hunks, and a pick of the first would take them all.
    const diffs = evidence.files.filter(({ path }) => path === file.path).map(({ diff }) => diff);
    if (diffs.join('\n').match(/^@@/gm)?.length !== 1 || hunks.some((hunk) => hunk !== 1))
      throw new NeedsError('usage', `${name} is taken whole or not at all.`, `Give it with no hunk: --only ${name}.`);
  }
  if (!file || named.length > 1) {
    const problem = file ? `matches ${named.length} files of` : 'is not a file of';
    const hint = `Give PATH or PATH:HUNK, with one of: ${describePart(file ? named : files, cwd)}.`;
    throw new NeedsError('usage', `"${name}" ${problem} the diff of ${id}.`, hint);
  }
  const { path, count } = file;
  const shown = nameFrom(cwd, path);
  const wrong = hunks?.find((hunk) => !Number.isInteger(hunk) || hunk < 1 || hunk > count);
  if (wrong !== undefined) {
    const hint = `Its hunks are 1 to ${count}, as \`needs show ${id}\` numbers them.`;
    throw new NeedsError('usage', `${shown} has no hunk ${wrong}.`, hint);
  }
  return { path, hunks: hunks ?? upTo(count) };
}

/** The part of the diff that the picks take. Where they add up to the whole diff, it is a plain answer. */
export function partPicked(need: Need, key: string, picks: readonly Picked[]): Outcome {
  const applyOn = applyOnOf(need);
  if (applyOn === '') throw new NeedsError('usage', `${need.id} has no diff to take part of.`, 'Leave out --only.');
  if (key !== applyOn) {
    const hint = `Rule with the key ${applyOn}, or leave out --only.`;
    throw new NeedsError('usage', `--only goes with the option that applies the diff, which is "${applyOn}".`, hint);
  }
  const files = divided(need.evidence.files);
  const taken = new Map<string, number[]>();
  for (const { path, hunks = [] } of picks.map((picked) => resolved(need, files, picked)))
    taken.set(path, (taken.get(path) ?? []).concat(hunks));
  const isTaken = pieceTestOf([...taken].map(([path, hunks]) => ({ path, hunks })));
  const [only, left] = [partWith(files, isTaken), partWith(files, (path, piece) => !isTaken(path, piece))];
  if (only.length === 0)
    throw new NeedsError('usage', '--only takes nothing.', 'Name a file or a hunk, or choose another option.');
  return left.length > 0 ? { kind: 'part', key, only, left } : { kind: 'answer', key };
}
