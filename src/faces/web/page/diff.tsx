import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { EvidenceFile } from '../../../../schemas/evidence';
import { type DiffLine, describeChange, diffLines } from '../../../domain/evidence/lines';
import { nameFrom } from '../../words/needs';
import { plain, Tag } from './parts';

const LINES_AT_FIRST = 400;
const SIGNS: Partial<Record<DiffLine['kind'], string>> = { added: '+', removed: '-' };

export function FileDiff({ file, cwd }: { file: EvidenceFile; cwd: string }): JSX.Element {
  const lines = useMemo(() => diffLines(file.diff), [file.diff]);
  const [most, setMost] = useState(LINES_AT_FIRST);
  const count = (kind: DiffLine['kind']): number => lines.filter((line) => line.kind === kind).length;
  const change = describeChange(file);
  return (
    <section class="diff">
      <h3>
        <code>{plain(nameFrom(cwd, file.path))}</code>
        {change && <Tag tone="outline">{plain(change)}</Tag>}
        <span class="plus">+{count('added')}</span>
        <span class="minus">−{count('removed')}</span>
      </h3>
      <pre>
        {lines.slice(0, most).map(({ kind, text }, at) => (
          <span key={at} class={kind}>
            {`${SIGNS[kind] ?? ' '} ${plain(text)}\n`}
          </span>
        ))}
      </pre>
      {lines.length > most && (
        <button type="button" class="wide" onClick={() => setMost(most * 5)}>
          Show more of the diff ({lines.length - most} lines left)
        </button>
      )}
    </section>
  );
}
