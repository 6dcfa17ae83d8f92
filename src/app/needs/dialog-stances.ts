import { resolve } from 'node:path';
import type { DialogContent, DialogRecord } from '../../../schemas/dialog';
import type { Place } from '../../domain/projects';
import { type Stance, WORD_STANDS_FOR } from '../../domain/repeats/last-word';
import { millis } from '../../domain/time';
import { readIndexed } from '../../store/index/outlines';
import { DIALOGS } from '../../store/kinds/all';
import { noteStances } from '../../store/proof/proof';
import { realPathOf } from '../../system/files/work-files';
import { checkoutOf } from '../../system/programs/git';
import type { Context } from '../context/context';

// The person's answer to a client's dialog about an edit is their word on that file, as a ruling is.

function pathsOf({ files = [], cwd }: DialogContent): string[] {
  return files.map(({ path }) => resolve(cwd, path));
}

function stancesOn(id: string, paths: string[], place: Place, at: number, approves: boolean): Stance[] {
  const act = 'the person denied it';
  return paths.map((path) => ({ at, host: place.host, learntAt: at, place, path, approves, on: id, act }));
}

/** For a dialog of this host. */
export function noteDialogStances({ store, now }: Context, id: string, content: DialogContent, decision: string): void {
  const named = pathsOf(content);
  if (named.length === 0) return;
  const place = { host: store.host, cwd: content.cwd, checkout: checkoutOf(content.cwd) };
  const paths = [...new Set([...named, ...named.map(realPathOf)])];
  noteStances(store, stancesOn(id, paths, place, now(), decision === 'allow'), now());
}

function deniedAt({ outcome, content }: DialogRecord): number {
  return outcome?.answer?.decision === 'deny' && content.files ? millis(outcome.at) : 0;
}

/** What the records show of the last 30 days. They have no proof, so they can refuse a file but not approve one. */
export function deniedInDialogs({ store, now }: Context): Stance[] {
  const outlineOf = (record: DialogRecord): { at: number } => ({ at: deniedAt(record) });
  const indexed = readIndexed(store, DIALOGS, { name: 'denials', outlineOf, summarise: () => null });
  const isRecent = (at: number): boolean => at >= now() - WORD_STANDS_FOR && at <= now();
  const outlined = [...indexed.outlines()].flatMap(({ at, name }) => (isRecent(at) && indexed.read(name)) || []);
  return [...outlined, ...indexed.active.values()]
    .filter((record) => isRecent(deniedAt(record)))
    .flatMap((record) => {
      const { id, host, content } = record;
      return stancesOn(id, pathsOf(content), { host, cwd: content.cwd, checkout: undefined }, deniedAt(record), false);
    });
}
