import { messageOf } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import type { NeedView } from '../../domain/needs/view';
import { SECOND } from '../../domain/time';
import { liveNeeds } from '../../store/index/needs';
import { watchRecords } from '../../store/index/watch';
import { idOfFile, NeedReader } from '../../store/records/need-reader';
import type { Context } from '../context/context';
import { present } from './show';

/** By id. A row also changes with the time, and with whose word counts. */
function liveRows({ store, now }: Context): Map<string, string> {
  return new Map(liveNeeds(store, now()).current.map((row) => [row.id, fingerprint(row)]));
}

/** Calls `watcher` with each need that any process or sync adds or changes. If it throws, that is only a warning. */
export function watchNeeds(context: Context, watcher: (need: NeedView) => unknown): () => void {
  const { store, warn } = context;
  const told = new Map<string, string>();
  const changed = new Set<string>();
  let rows = liveRows(context);
  let trouble = '';
  let isStopped = false;
  const tell = async (need: NeedView): Promise<unknown> => {
    const print = fingerprint(need);
    if (isStopped || told.get(need.id) === print) return;
    told.set(need.id, print);
    return watcher(need);
  };
  const refresh = (files: readonly string[] = []): void => {
    for (const file of files) if (/^(needs|rulings)\//.test(file)) changed.add(idOfFile(file));
    try {
      const latest = liveRows(context);
      for (const id of [...latest.keys(), ...rows.keys()]) if (latest.get(id) !== rows.get(id)) changed.add(id);
      const needReader = new NeedReader(store);
      for (const found of [...changed].flatMap((id) => needReader.family(id))) {
        tell(present(context, found)).catch((error) => warn(`A watcher of needs threw: ${messageOf(error)}`));
      }
      changed.clear();
      rows = latest;
      trouble = '';
    } catch (error) {
      if (trouble !== messageOf(error)) warn(`The needs cannot be watched just now: ${messageOf(error)}`);
      trouble = messageOf(error);
    }
  };
  const stop = watchRecords(store, refresh);
  const timer = setInterval(refresh, SECOND);
  return () => {
    isStopped = true;
    clearInterval(timer);
    stop();
  };
}
