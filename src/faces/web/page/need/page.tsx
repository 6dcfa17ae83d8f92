import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { overruledWarning } from '../../../../domain/evidence/overruled';
import type { NeedView } from '../../../../domain/needs/view';
import { describeRuling } from '../../../../domain/rulings/wording';
import type { Status } from '../../../../domain/sessions/roll-up';
import { sentence } from '../../../../domain/text/words';
import { earlierSentences } from '../../../words/earlier';
import { changeWords, notPlainWords } from '../../../words/files';
import { ageOf, DISPUTED, evidenceWords, nameFrom, originOf } from '../../../words/needs';
import { NeedTags } from '../inbox/cards';
import { Diff, useDiff } from '../kit/diff';
import { ErrorNotice, plain, type ViewProps } from '../parts';
import { callApi, type Failure } from '../server';
import { Ruling } from './ruling';

/** The files under a diff can change while the store does not. */
const RECHECK_MS = 10_000;

const EVIDENCE_CLASSES = {
  stale: 'notice danger',
  'partly-applied': 'notice danger',
  unverifiable: 'notice',
  fresh: 'muted',
  applied: 'muted',
};

function Evidence({ need, now }: { need: NeedView; now: number }): JSX.Element {
  const { evidence, evidenceState, rulings } = need;
  const diff = useDiff(evidence.files);
  const earlier = rulings.filter(({ inForce, hold }) => !inForce || hold);
  return (
    <div class="evidence">
      {earlierSentences(need).map((text) => (
        <p key={text} class="notice">
          {plain(text)}
        </p>
      ))}
      <p class="why">{plain(need.why)}</p>
      {evidence.note.trim() && <blockquote>{plain(evidence.note.trim())}</blockquote>}
      {evidenceState !== 'none' && (
        <p class={overruledWarning(need) ? 'notice danger' : EVIDENCE_CLASSES[evidenceState]}>
          {plain(evidenceWords(need))}
        </p>
      )}
      {evidence.notPlain && <p class="notice">{plain(notPlainWords(need))}</p>}
      <Diff
        diff={diff}
        nameOf={({ path }) => nameFrom(need.pane.cwd, path)}
        changeOf={(file) => changeWords(file, need)}
      />
      {need.status === 'open' && need.disputed && <p class="notice danger">{DISPUTED}</p>}
      {earlier.map((ruling) => (
        <small key={ruling.at}>
          {plain(sentence(describeRuling(need, ruling)))} {ageOf(ruling.at, now)} ago
          {ruling.disputed && ` on ${plain(ruling.host)}`}
          {ruling.outdated && ', before the ask changed'}
        </small>
      ))}
    </div>
  );
}

export function NeedPage({ id, status, now, canWrite }: ViewProps & { id: string; status: Status }): JSX.Element {
  const [need, setNeed] = useState<NeedView>();
  const [failure, setFailure] = useState<Failure>();
  const firstDigest = useRef<string>();
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    let isCurrent = true;
    const show = (view: NeedView | undefined, failed?: Failure): void => {
      if (!isCurrent) return;
      if (view) setNeed(view);
      setFailure(failed);
    };
    callApi<NeedView>(`needs/${encodeURIComponent(id)}`).then(show, (failed) => show(undefined, failed));
    return () => {
      isCurrent = false;
    };
  }, [id, status, Math.floor(now / RECHECK_MS)]);
  useEffect(() => heading.current?.focus({ preventScroll: true }), [need === undefined]);
  firstDigest.current ??= need?.digest;
  return (
    <article class="need">
      <a class="back" href="#/" aria-keyshortcuts="Escape q">
        ← Inbox
      </a>
      {failure?.status !== 0 && <ErrorNotice failure={failure} />}
      {need && (
        <>
          <header>
            <h2 ref={heading} tabIndex={-1}>
              {plain(need.title)}
            </h2>
            <NeedTags need={need} now={now} />
            <small>
              {need.reversible ? 'Reversible' : <b class="minus">Not reversible</b>} · {originOf(need)} ·{' '}
              {ageOf(need.createdAt, now)} ago · {need.id}
            </small>
            {need.digest !== firstDigest.current && (
              <p class="notice danger">This ask has changed since you opened it. Read it again.</p>
            )}
          </header>
          <Evidence need={need} now={now} />
          <Ruling
            need={need}
            canWrite={canWrite && !failure}
            next={status.needs.find((row) => row.id !== need.id && !row.held)?.id}
            onChange={setNeed}
          />
        </>
      )}
    </article>
  );
}
