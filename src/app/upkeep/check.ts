import { NeedsError, type Problem } from '../../domain/errors';
import { by } from '../../domain/order';
import { unknownValuesIn } from '../../domain/shape/validate';
import { redact } from '../../domain/text/secrets';
import { largeFeeds } from '../../store/index/watch';
import { everyFolder } from '../../store/kinds/all';
import { Collection, type Damaged } from '../../store/records/collection';
import { counting, storeExists } from '../../store/store';
import type { Context } from '../context/context';

export interface Defect extends Problem {
  file: string;
}

export interface Checked {
  checked: number;
  defects: Defect[];
}

function defectsOfDamaged({ file, problem, problems }: Damaged): Defect[] {
  const whole = {
    rule: 'schema',
    field: '',
    message: problem,
    mend: 'Mend it, restore it, or move it out of the store.',
  };
  return (problems.length > 0 ? problems : [whole]).map((each) => ({ file, ...each, message: redact(each.message) }));
}

/** Checks every record against its schema and its rules, and has the feeds look at every file. */
export function checkStore({ store, onProgress }: Context): Checked {
  if (!storeExists(store)) {
    throw new NeedsError('fault', `The store ${store.root} is missing.`, 'The first write creates it.');
  }
  let checked = 0;
  const defects = everyFolder(store).flatMap(({ kind, folder }) => {
    const collection = new Collection(store, kind, folder);
    const [names, strays] = [collection.names(), collection.strays()];
    const found = strays.flatMap(defectsOfDamaged);
    checked += names.length + strays.length;
    for (const name of counting(names, onProgress)) {
      const { record, damaged } = collection.read(name);
      const unknown = unknownValuesIn(kind.schema, record);
      // Our rules say nothing of a record that we do not wholly understand.
      const broken = record && unknown.length === 0 ? (kind.defectsOf?.(record) ?? []) : unknown;
      found.push(...damaged.flatMap(defectsOfDamaged));
      found.push(...broken.map((each) => ({ file: collection.fileOf(name), ...each })));
    }
    return found;
  });
  for (const feed of largeFeeds(store)) feed.sweep();
  return { checked, defects: defects.sort(by(({ file }) => file)) };
}
