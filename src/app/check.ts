import { NeedsError, type Problem } from '../domain/errors';
import { by } from '../domain/order';
import { redact } from '../domain/text/secrets';
import type { RecordKind } from '../store/kind';
import { everyFolder } from '../store/kinds/all';
import { snapshot } from '../store/need-index';
import { counting } from '../store/progress';
import { type Damaged, Shelf } from '../store/shelf';
import { storeExists } from '../store/store';
import type { Context } from './context';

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

function checkShelf<T extends object>({ store, onProgress }: Context, kind: RecordKind<T>, folder: string): Checked {
  const shelf = new Shelf(store, kind, folder);
  const names = shelf.names();
  const defects = shelf.strays().flatMap(defectsOfDamaged);
  for (const name of counting(names, onProgress)) {
    const { record, damaged } = shelf.read(name);
    const broken = record ? (kind.defectsOf?.(record) ?? []) : [];
    defects.push(
      ...damaged.flatMap(defectsOfDamaged),
      ...broken.map((each) => ({ file: shelf.fileOf(name), ...each })),
    );
  }
  return { checked: names.length + shelf.strays().length, defects };
}

/** Holds every record to its schema and its rules, and corrects the index. */
export function checkStore(context: Context): Checked {
  const { store } = context;
  if (!storeExists(store)) {
    throw new NeedsError('fault', `The store ${store.root} is missing.`, 'The first write creates it.');
  }
  const results = everyFolder(store).map(({ kind, folder }) => checkShelf(context, kind, folder));
  snapshot(store, context.now(), { thorough: true, onProgress: context.onProgress });
  return {
    checked: results.reduce((sum, { checked }) => sum + checked, 0),
    defects: results.flatMap(({ defects }) => defects).sort(by(({ file }) => file)),
  };
}
