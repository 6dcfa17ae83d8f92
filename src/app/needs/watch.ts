import { NEED_ID } from '../../../schemas/need';
import { messageOf } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import type { NeedView } from '../../domain/needs/view';
import { watchPaths } from '../../store/files/watch';
import { liveNeeds } from '../../store/index/need-index';
import { NEEDS, RULINGS } from '../../store/kinds/needs';
import { NeedReader } from '../../store/records/need-reader';
import type { Context } from '../context/context';
import { present } from './show';

const AN_ID = new RegExp(NEED_ID);

/** A text for each file and each live row, which names its need. Whatever happens to a need adds or removes one. */
function tracesOf({ store, now }: Context): Set<string> {
  const needReader = new NeedReader(store);
  const rows = liveNeeds(store, now(), { needReader }).rows.map((row) => `${row.id} ${fingerprint(row)}`);
  const { needs, rulings } = needReader.catalogs;
  return new Set([...needs.all(), ...rulings.all(), ...rows]);
}

function idsChanged(before: Set<string>, after: Set<string>): Set<string> {
  const traces = [...after].filter((trace) => !before.has(trace));
  const gone = [...before].filter((trace) => !after.has(trace));
  return new Set([...traces, ...gone].flatMap((trace) => AN_ID.exec(trace)?.[0] ?? []));
}

/** Calls `watcher` with each need that any process or sync adds or changes. If it throws, that is only a warning. */
export function watchNeeds(context: Context, watcher: (need: NeedView) => unknown): () => void {
  const { store, warn } = context;
  const told = new Map<string, string>();
  let traces = tracesOf(context);
  let trouble = '';
  let isStopped = false;
  const tell = async (need: NeedView): Promise<unknown> => {
    const print = fingerprint(need);
    if (isStopped || told.get(need.id) === print) return;
    told.set(need.id, print);
    return watcher(need);
  };
  const refresh = (): void => {
    try {
      const latest = tracesOf(context);
      const needReader = new NeedReader(store);
      for (const found of [...idsChanged(traces, latest)].flatMap((id) => needReader.family(id))) {
        tell(present(context, found)).catch((error) => warn(`A watcher of needs threw: ${messageOf(error)}`));
      }
      traces = latest;
      trouble = '';
    } catch (error) {
      if (trouble !== messageOf(error)) warn(`The needs cannot be watched just now: ${messageOf(error)}`);
      trouble = messageOf(error);
    }
  };
  const stop = watchPaths(store, () => [NEEDS.folder, RULINGS.folder], refresh);
  return () => {
    isStopped = true;
    stop();
  };
}
