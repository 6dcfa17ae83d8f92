import type { ComponentChild, JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { LONG_DIFF_LINES } from '../../../../domain/inbox/actions/needs';
import { type ShownLine, shownLines } from '../../../../domain/words/diffs';
import { Button, plain, Tag } from './controls';

const SIGNS: Partial<Record<ShownLine['kind'], string>> = { added: '+', removed: '-' };

export interface DiffFile {
  path: string;
  diff: string;
  /** What to call it, in place of its path. */
  name?: string;
  /** What happens to it besides its lines changing. */
  tag?: string;
}

export interface OpenDiff {
  /** `room` is how many of a file's lines are drawn. */
  files: { file: DiffFile; lines: ShownLine[]; room: number }[];
  /** Nothing may be approved while any are left. */
  linesLeft: number;
  openMore(): void;
}

/** A long diff opens in steps, as all of it at once could stall a phone. Draw it with `Diff`. */
export function useDiff(files: readonly DiffFile[], atFirst = LONG_DIFF_LINES): OpenDiff {
  const texts = files.map(({ diff }) => diff);
  const parsed = useMemo(() => texts.map(shownLines), texts);
  const [most, setMost] = useState(atFirst);
  let total = 0;
  const opened = files.map((file, at) => {
    const lines = parsed[at] ?? [];
    const room = Math.max(0, Math.min(lines.length, most - total));
    total += lines.length;
    return { file, lines, room };
  });
  return { files: opened, linesLeft: Math.max(0, total - most), openMore: () => setMost(most * 5) };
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

/** What stands above a hunk, counted from 1. */
type Heads = { aboveHunk?(path: string, hunk: number): ComponentChild };

function FileDiff({ file, lines, room, aboveHunk }: OpenDiff['files'][number] & Heads): JSX.Element {
  const hunks = useMemo(() => drawHunks(lines.slice(0, room)), [lines, room]);
  const count = (kind: ShownLine['kind']): number => lines.filter((line) => line.kind === kind).length;
  return (
    <section class="diff">
      <h3>
        <code>{plain(file.name ?? file.path)}</code>
        {file.tag && <Tag tone="outline" text={file.tag} />}
        {lines.some((line) => line.isSpacing) && <Tag tone="outline" text="white space changes" />}
        <span class="plus">+{count('added')}</span>
        <span class="minus">−{count('removed')}</span>
      </h3>
      {hunks.flatMap((hunk, at) => [aboveHunk?.(file.path, at + 1), hunk])}
      {room < lines.length && <small>{lines.length - room} lines of this file are not open yet.</small>}
    </section>
  );
}

/** Every file is named, also one whose lines are not open yet. */
export function Diff({ files, linesLeft, openMore, aboveHunk }: OpenDiff & Heads): JSX.Element {
  return (
    <>
      {files.map((each, at) => (
        <FileDiff key={at} {...each} aboveHunk={aboveHunk} />
      ))}
      {linesLeft > 0 && <Button label={`Show more of the diff (${linesLeft} lines left)`} tone="wide" act={openMore} />}
    </>
  );
}
