import type { EvidenceFile } from '../../../schemas/evidence';
import { editsOf, type Freshness, freshnessOfEach, isPlaced, locate } from '../../domain/evidence/edits';
import { exactText, FileText } from '../../domain/evidence/file-text';
import { type Hunk, reversed } from '../../domain/evidence/patch';
import { sliceOf } from '../../domain/evidence/render';
import { divided, type PieceTest, pieceTestOf, storedChangeOf, upTo } from '../../domain/evidence/stored';
import { sha256 } from '../../domain/hash';
import type { EvidenceState } from '../../domain/needs/view';
import { keyOf, partIn } from '../../domain/rulings/ruling';
import { applyOnOf, type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import { readWorkFile } from '../../system/files/work-files';
import { evidenceStateOf } from './apply';
import { type Links, linksAtAdd } from './reach';

/** How a need's files stand once some ruling has taken part of its diff, and what `apply` and `revert` work on. */
export interface PartPlan {
  /** Of the part that the ruling in force takes; of the whole diff under any other ruling. */
  state(): EvidenceState;
  /** The files contain something that an earlier ruling took and this part leaves. */
  leftInFiles: boolean;
  toApply: EvidenceFile[];
  toRevert: EvidenceFile[];
}

/** One file on the disk, piece by piece. `hash` is set where its bytes prove which hunks it has. */
interface Standing {
  file: EvidenceFile;
  hunks: Hunk[];
  states: Freshness[];
  hash?: string;
}

const NONE: ReadonlySet<number> = new Set();

/** Whether taking these hunks out gives the very bytes that the file had at `add`. */
function hasExactly(file: EvidenceFile, text: FileText, hunks: Hunk[], present: ReadonlySet<number>): boolean {
  const slice = storedChangeOf({ path: file.path, diff: sliceOf(hunks, NONE, present) });
  const located = locate(text, slice?.patch.hunks.map(reversed) ?? []);
  const edits = located.every(isPlaced) ? editsOf(text, located, true) : undefined;
  return edits !== undefined && sha256(Buffer.from(text.edited(edits))) === file.before;
}

function standingOf(file: EvidenceFile, count: number, parts: PieceTest[], links: Links): Standing {
  if (count === 1) {
    const state = evidenceStateOf([file], links);
    return { file, hunks: [], states: [state === 'fresh' || state === 'stale' ? state : 'applied'] };
  }
  const hunks = storedChangeOf(file)?.patch.hunks ?? [];
  const found = readWorkFile(file.path);
  const decoded = found.kind === 'file' ? exactText(found.bytes) : undefined;
  if (found.kind !== 'file' || decoded === undefined) return { file, hunks, states: hunks.map(() => 'stale') };
  const text = new FileText(decoded);
  const taken = parts.map((isTaken) => new Set(upTo(count).filter((hunk) => isTaken(file.path, hunk))));
  const present = [NONE, ...taken].find((each) => hasExactly(file, text, hunks, each));
  if (!present) return { file, hunks, states: freshnessOfEach(text, locate(text, hunks)) };
  const states = upTo(count).map((hunk): Freshness => (present.has(hunk) ? 'applied' : 'fresh'));
  return { file, hunks, states, hash: sha256(found.bytes) };
}

function piecesWhere({ file, states }: Standing, isTaken: PieceTest, ...wanted: Freshness[]): Set<number> {
  return new Set(states.flatMap((state, at) => (wanted.includes(state) && isTaken(file.path, at + 1) ? at + 1 : [])));
}

/** These pieces as a file of evidence. `side` says whether the file is now before them or after. */
function sliced(standing: Standing, take: ReadonlySet<number>, side: 'before' | 'after'): EvidenceFile[] {
  const { file, hunks, states, hash } = standing;
  if (take.size === 0) return [];
  if (take.size === states.length) return [file];
  const base = piecesWhere(standing, (_, piece) => !take.has(piece), 'applied');
  return [{ path: file.path, diff: sliceOf(hunks, base, take), before: file.before, ...(hash && { [side]: hash }) }];
}

export function partPlanOf(found: NeedWithRulings): PartPlan {
  const { need } = found;
  const { files } = need.evidence;
  const links = linksAtAdd(need);
  const { digest, inForce } = needStateOf(found);
  const parts = found.rulings
    .filter((ruling) => ruling.digest === digest && keyOf(ruling) === applyOnOf(need))
    .map((ruling) => pieceTestOf(partIn(ruling).only));
  const isChosen = pieceTestOf(partIn(inForce).only);
  const wasChosen: PieceTest = (path, piece) => parts.some((isTaken) => isTaken(path, piece));
  const isLeft: PieceTest = (path, piece) => wasChosen(path, piece) && !isChosen(path, piece);
  const counts = new Map(divided(files).map(({ path, count }) => [path, count]));
  const standings = files.map((file) => standingOf(file, counts.get(file.path) ?? 1, parts, links));
  const isBegun = standings.some((each) => piecesWhere(each, isChosen, 'applied').size > 0);
  const toApply = standings.flatMap((each) => {
    const due = piecesWhere(each, isChosen, 'fresh', 'stale');
    return due.size > 0 ? sliced(each, due, 'before') : sliced(each, piecesWhere(each, isChosen, 'applied'), 'after');
  });
  // A piece that no ruling ever took was not applied by us, so `revert` leaves it alone whatever its state.
  const toRevert = standings.flatMap((each) => {
    const applied = piecesWhere(each, partIn(inForce).only ? wasChosen : isChosen, 'applied');
    return sliced(each, new Set([...applied, ...piecesWhere(each, wasChosen, 'stale')]), 'after');
  });
  const state = (): EvidenceState => {
    const rest = evidenceStateOf(toApply, links);
    return rest === 'fresh' && isBegun ? 'partly-applied' : rest;
  };
  const leftInFiles = standings.some((each) => piecesWhere(each, isLeft, 'applied').size > 0);
  return { state, leftInFiles, toApply, toRevert };
}
