import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { FilePart } from '../../../../../schemas/evidence';
import { type Divided, divided, partWith, pieceTestOf } from '../../../../domain/evidence/pieces';
import type { NeedView } from '../../../../domain/needs/view';
import { nameFrom } from '../../../../domain/text/words';
import { plain, Tag } from '../kit/controls';

/** The pieces of a diff that the person is picking. */
export interface Part {
  files: Divided[];
  total: number;
  /** Undefined unless they are picking. */
  taken: string[] | undefined;
  only: FilePart[] | undefined;
  setTaken(taken: string[] | undefined): void;
}

const NONE: string[] = [];

function nameOfPiece(path: string, hunk: number): string {
  return `${hunk} ${path}`;
}

export function usePart({ digest, evidence, status, ruling }: NeedView): Part {
  const files = useMemo(() => divided(evidence.files), [digest]);
  const [picks, setPicks] = useState<{ digest: string; taken: string[] }>();
  // A number may name another hunk once the ask has changed. The picks are then emptied, and never become the whole diff.
  const taken = picks && (picks.digest === digest ? picks.taken : NONE);
  useEffect(() => setPicks(undefined), [status, ruling?.at]);
  useEffect(() => document.querySelector<HTMLElement>('.piece input')?.focus(), [taken === undefined]);
  return {
    files,
    total: files.reduce((sum, { count }) => sum + count, 0),
    taken,
    only: taken && partWith(files, (path, hunk) => taken.includes(nameOfPiece(path, hunk))),
    setTaken: (next) => setPicks(next && { digest, taken: next }),
  };
}

interface Props {
  need: NeedView;
  part: Part;
  path: string;
  hunk: number;
}

/** Above a piece: a box to take it, or whether the ruling took it. */
export function PieceHead({ need, part: { files, taken, setTaken }, path, hunk }: Props): JSX.Element | null {
  const count = files.find((file) => file.path === path)?.count ?? 1;
  if (hunk > count) return null;
  const piece = nameOfPiece(path, hunk);
  const what = count === 1 ? 'all' : `hunk ${hunk}`;
  if (taken) {
    const isTaken = taken.includes(piece);
    const toggle = (): void => setTaken(isTaken ? taken.filter((each) => each !== piece) : [...taken, piece]);
    return (
      <label class="piece">
        <input type="checkbox" checked={isTaken} onChange={toggle} />
        Take {what} of {plain(nameFrom(need.pane.cwd, path))}
      </label>
    );
  }
  if (!need.ruling?.only) return null;
  const wasTaken = pieceTestOf(need.ruling.only)(path, hunk);
  return (
    <p class="piece">
      <Tag tone={wasTaken ? 'outline' : 'danger'}>
        {what} {wasTaken ? 'taken' : 'left'}
      </Tag>
    </p>
  );
}
