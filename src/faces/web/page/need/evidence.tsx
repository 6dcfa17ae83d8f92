import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { EvidenceFile } from '../../../../../schemas/evidence';
import { overruledWarning } from '../../../../domain/evidence/overruled';
import type { PictureView } from '../../../../domain/needs/attachments';
import type { NeedView } from '../../../../domain/needs/view';
import { describeRuling } from '../../../../domain/rulings/wording';
import { trimmed } from '../../../../domain/text/visible';
import { nameFrom, sentence } from '../../../../domain/text/words';
import { fileWords, notPlainWords } from '../../../../domain/words/diffs';
import { ageOf, earlierSentences, evidenceWords } from '../../../../domain/words/needs';
import { plain } from '../kit/controls';
import { Diff, type OpenDiff } from '../kit/diff';
import { Link, Linked } from '../kit/text';
import { request } from '../server';
import { Amendment } from './changes';
import { type Part, PieceHead } from './part';

function Picture({ id, picture: { name, hash, state } }: { id: string; picture: PictureView }): JSX.Element {
  const [url, setUrl] = useState('');
  const [hasFailed, setFailed] = useState(false);
  useEffect(() => {
    if (state !== 'present' || hasFailed) return;
    // An <img> cannot send the token.
    const made = request(`needs/${id}/pictures/${hash}`, {}, (reply) => reply.blob()).then(URL.createObjectURL);
    made.then(setUrl, () => setFailed(true));
    return () => void made.then(URL.revokeObjectURL, () => undefined);
  }, [state, hasFailed]);
  if (state !== 'present') return <p class="notice danger">{plain(`The picture ${name} is ${state} on this host.`)}</p>;
  if (hasFailed) {
    return (
      <button type="button" class="danger" onClick={() => setFailed(false)}>
        The picture {plain(name)} could not be shown. Try again
      </button>
    );
  }
  return (
    <figure>
      {url && (
        <a href={url} target="_blank" rel="noopener" aria-keyshortcuts="O">
          <img src={url} alt={plain(name)} onError={() => setFailed(true)} />
        </a>
      )}
      <figcaption>
        <small>{plain(url ? name : `Loading ${name}…`)}</small>
      </figcaption>
    </figure>
  );
}

export function Attachments({ need: { id, pictures, links } }: { need: NeedView }): JSX.Element {
  return (
    <>
      {pictures.map((picture) => (
        <Picture key={picture.hash} id={id} picture={picture} />
      ))}
      {links.map((link) => (
        <p key={link}>
          <Link href={link} />
        </p>
      ))}
    </>
  );
}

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
