import type { JSX } from 'preact';
import type { EvidenceFile } from '../../../../../schemas/evidence';
import { overruledWarning } from '../../../../domain/evidence/overruled';
import type { NeedView } from '../../../../domain/needs/view';
import { describeRuling } from '../../../../domain/rulings/wording';
import { trimmed } from '../../../../domain/text/visible';
import { nameFrom, sentence } from '../../../../domain/text/words';
import { earlierSentences } from '../../../words/earlier';
import { fileWords, notPlainWords } from '../../../words/files';
import { ageOf, evidenceWords } from '../../../words/needs';
import { Diff, type OpenDiff } from '../kit/diff';
import { Linked } from '../kit/text';
import { plain } from '../parts';
import { Attachments } from './attachments';
import { Amendment } from './changes';
import { type Part, PieceHead } from './part';

const EVIDENCE_CLASSES = {
  stale: 'notice danger',
  'partly-applied': 'notice danger',
  unverifiable: 'notice',
  fresh: 'muted',
  applied: 'muted',
};

interface Props {
  need: NeedView;
  now: number;
}

function Thread({ need, now }: Props): JSX.Element | null {
  if (need.comments.length === 0) return null;
  return (
    <section class="thread" aria-label="The thread">
      {need.comments.map(({ by, at, text }) => (
        <div key={`${by} ${at}`} class={by}>
          <small>
            {by === 'person' ? 'You asked back' : 'The agent wrote'} {ageOf(at, now)} ago
          </small>
          <p>
            <Linked text={text} />
          </p>
        </div>
      ))}
      {need.status === 'open' && need.askedBack && (
        <small>{need.awaitsReply && 'The agent has not replied yet. '}It stays open until you rule.</small>
      )}
    </section>
  );
}

function EarlierRulings({ need, now }: Props): JSX.Element {
  const earlier = need.rulings.filter(({ inForce, hold }) => !inForce || hold);
  return (
    <>
      {earlier.map((ruling) => (
        <small key={ruling.at}>
          {plain(sentence(describeRuling(need, ruling)))} {ageOf(ruling.at, now)} ago
          {ruling.disputed && ` on ${plain(ruling.host)}`}
          {ruling.outdated && ', before the ask changed'}
        </small>
      ))}
    </>
  );
}

export function Evidence({ need, now, diff, part }: Props & { diff: OpenDiff<EvidenceFile>; part: Part }): JSX.Element {
  const { evidence, evidenceState } = need;
  return (
    <div class="evidence">
      {earlierSentences(need).map((text) => (
        <p key={text} class="notice">
          {plain(text)}
        </p>
      ))}
      <p class="why">
        <Linked text={need.why} />
      </p>
      {trimmed(evidence.note) && (
        <blockquote>
          <Linked text={trimmed(evidence.note)} />
        </blockquote>
      )}
      <Amendment need={need} now={now} />
      <Attachments need={need} />
      {evidenceState !== 'none' && (
        <p class={overruledWarning(need) ? 'notice danger' : EVIDENCE_CLASSES[evidenceState]}>
          {plain(evidenceWords(need))}
        </p>
      )}
      {evidence.notPlain && <p class="notice">{plain(notPlainWords(need))}</p>}
      <Diff
        diff={diff}
        nameOf={({ path }) => nameFrom(need.pane.cwd, path)}
        changeOf={(file) => fileWords(file, need)}
        aboveHunk={({ path }, hunk) => <PieceHead need={need} part={part} path={path} hunk={hunk} />}
      />
      <Thread need={need} now={now} />
      <EarlierRulings need={need} now={now} />
    </div>
  );
}
