import type { ComponentChild, JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { type ShownLine, shownLines } from '../../../../domain/words/diffs';
import { plain, Tag } from './controls';

const LINES_AT_FIRST = 400;
const SIGNS: Partial<Record<ShownLine['kind'], string>> = { added: '+', removed: '-' };

interface DiffFile {
  path: string;
  diff: string;
}

export interface OpenDiff<File extends DiffFile = DiffFile> {
  /** `room` is how many of a file's lines are drawn. */
  files: { file: File; lines: ShownLine[]; room: number }[];
  linesLeft: number;
  /** Nothing may be approved until this holds. */
  isAllOpen: boolean;
  openMore(): void;
}

/** A long diff opens in steps, as all of it at once could stall a phone. Draw it with `Diff`. */
export function useDiff<File extends DiffFile>(files: readonly File[]): OpenDiff<File> {
  const texts = files.map(({ diff }) => diff);
  const parsed = useMemo(() => texts.map(shownLines), texts);
  const [most, setMost] = useState(LINES_AT_FIRST);
  let total = 0;
  const opened = files.map((file, at) => {
    const lines = parsed[at] ?? [];
    const room = Math.max(0, Math.min(lines.length, most - total));
    total += lines.length;
    return { file, lines, room };
  });
  const linesLeft = Math.max(0, total - most);
  return { files: opened, linesLeft, isAllOpen: linesLeft === 0, openMore: () => setMost(most * 5) };
}

function drawLine({ kind, parts }: ShownLine, at: number): JSX.Element {
  return (
    <span key={at} class={kind}>
      {`${SIGNS[kind] ?? ' '} `}
      {parts.map((part, place) => (place % 2 === 0 ? part : <mark key={place}>{part}</mark>))}
      {'\n'}
    </span>
  );
}

/** The lines, cut before each hunk. What stands above the first hunk goes with it. */
function drawHunks(lines: ShownLine[]): JSX.Element[] {
  const starts = [0, ...lines.flatMap(({ kind }, at) => (kind === 'hunk' ? at : [])).slice(1)];
  if (lines.length === 0) return [];
  return starts.map((start, at) => <pre key={start}>{lines.slice(start, starts[at + 1]).map(drawLine)}</pre>);
}

interface Extras<File> {
  /** What to call a file; by default, its path. */
  nameOf?(file: File): string;
  /** What happens to it besides its lines changing. */
  changeOf?(file: File): string;
  /** What stands above a hunk, counted from 1. */
  aboveHunk?(file: File, hunk: number): ComponentChild;
}

function FileDiff<File extends DiffFile>(props: OpenDiff<File>['files'][number] & Extras<File>): JSX.Element {
  const { file, lines, room, nameOf, changeOf, aboveHunk } = props;
  const hunks = useMemo(() => drawHunks(lines.slice(0, room)), [lines, room]);
  const count = (kind: ShownLine['kind']): number => lines.filter((line) => line.kind === kind).length;
  const change = useMemo(() => changeOf?.(file), [file]);
  return (
    <section class="diff">
      <h3>
        <code>{plain(nameOf?.(file) ?? file.path)}</code>
        {change && <Tag tone="outline">{plain(change)}</Tag>}
        {lines.some((line) => line.isSpacing) && <Tag tone="outline">white space changes</Tag>}
        <span class="plus">+{count('added')}</span>
        <span class="minus">−{count('removed')}</span>
      </h3>
      {hunks.flatMap((hunk, at) => [aboveHunk?.(file, at + 1), hunk])}
      {room < lines.length && <small>{lines.length - room} lines of this file are not open yet.</small>}
    </section>
  );
}

/** Every file is named, also one whose lines are not open yet. */
export function Diff<File extends DiffFile>({ diff, ...extras }: { diff: OpenDiff<File> } & Extras<File>): JSX.Element {
  return (
    <>
      {diff.files.map((each, at) => (
        <FileDiff key={at} {...each} {...extras} />
      ))}
      {!diff.isAllOpen && (
        <button type="button" class="wide" onClick={diff.openMore}>
          Show more of the diff ({diff.linesLeft} lines left)
        </button>
      )}
    </>
  );
}
