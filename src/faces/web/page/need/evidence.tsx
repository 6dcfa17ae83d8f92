import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { FilePart } from '../../../../../schemas/evidence';
import { overruledWarning } from '../../../../domain/evidence/overruled';
import { type Divided, divided, partWith, pieceTestOf } from '../../../../domain/evidence/stored';
import { partOf } from '../../../../domain/inbox/actions/needs';
import { needRef } from '../../../../domain/inbox/subject';
import type { PictureView } from '../../../../domain/needs/attachments';
import type { NeedView } from '../../../../domain/needs/view';
import { describeRuling } from '../../../../domain/rulings/wording';
import { trimmed } from '../../../../domain/text/visible';
import { nameFrom, sentence } from '../../../../domain/text/words';
import { fileWords, notPlainWords } from '../../../../domain/words/diffs';
import { ageOf, amendmentWords, earlierSentences, evidenceWords } from '../../../../domain/words/needs';
import { Button, Notice, noticeOf, plain, Tag } from '../kit/controls';
import { Diff, type DiffFile, type OpenDiff } from '../kit/diff';
import { withCommands } from '../kit/item';
import { partDraftOf } from '../kit/memory';
import { Link, Linked } from '../kit/text';
import { request } from '../server';

/** The pieces of a diff that the person is picking. */
export interface Part {
  files: Divided[];
  total: number;
  /** Undefined unless they are picking. */
  only: FilePart[] | undefined;
  taken: number;
  pick(only: FilePart[] | undefined): void;
}

/** `isOffered` is false while the options are not on the screen. */
export function usePart(need: NeedView, isOffered: boolean): Part {
  const { digest, evidence } = need;
  const files = useMemo(() => divided(evidence.files), [digest]);
  const draft = partDraftOf(needRef(need));
  const only = isOffered ? partOf(need, { part: draft.get() }) : undefined;
  const countOf = (path: string): number => files.find((file) => file.path === path)?.count ?? 1;
  const pick = (next: FilePart[] | undefined): void => {
    draft.set(next && { digest, only: next });
    if (next && !only) requestAnimationFrame(() => document.querySelector<HTMLElement>('.piece input')?.focus());
  };
  return {
    files,
    total: files.reduce((sum, { count }) => sum + count, 0),
    only,
    taken: only?.reduce((sum, { path, hunks }) => sum + (hunks?.length ?? countOf(path)), 0) ?? 0,
    pick,
  };
}

type PieceProps = { need: NeedView; part: Part; path: string; hunk: number };

/** Above a piece: a box to take it, or whether the ruling took it. */
function PieceHead({ need, part: { files, only, pick }, path, hunk }: PieceProps): JSX.Element | null {
  const count = files.find((file) => file.path === path)?.count ?? 1;
  if (hunk > count) return null;
  const what = count === 1 ? 'all' : `hunk ${hunk}`;
  if (only) {
    const isTaken = pieceTestOf(only);
    const toggle = (): void =>
      pick(partWith(files, (...piece) => isTaken(...piece) !== (piece[0] === path && piece[1] === hunk)));
    return (
      <label class="piece">
        <input type="checkbox" checked={isTaken(path, hunk)} onChange={toggle} />
        Take {what} of {plain(nameFrom(need.pane.cwd, path))}
      </label>
    );
  }
  if (!need.ruling?.only) return null;
  const wasTaken = pieceTestOf(need.ruling.only)(path, hunk);
  return (
    <p class="piece">
      <Tag tone={wasTaken ? 'outline' : 'danger'} text={`${what} ${wasTaken ? 'taken' : 'left'}`} />
    </p>
  );
}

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
  if (state !== 'present') return <Notice tone="danger" text={`The picture ${name} is ${state} on this host.`} />;
  const retry = (): void => setFailed(false);
  if (hasFailed)
    return <Button label={`The picture ${name} could not be shown. Try again`} tone="danger" act={retry} />;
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

const EVIDENCE_CLASSES = {
  stale: 'notice danger',
  'partly-applied': 'notice danger',
  unverifiable: 'notice',
  fresh: 'muted',
  applied: 'muted',
};

function Thread({ need }: { need: NeedView }): JSX.Element | null {
  if (need.comments.length === 0) return null;
  return (
    <section class="thread" aria-label="The thread">
      {need.comments.map(({ by, at, text }) => (
        <div key={`${by} ${at}`} class={by}>
          <small>
            {by === 'person' ? 'You asked back' : 'The agent wrote'} {ageOf(at, Date.now())} ago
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

export function namedFiles(need: NeedView): DiffFile[] {
  const { evidence, pane } = need;
  return evidence.files.map((file) => ({ ...file, name: nameFrom(pane.cwd, file.path), tag: fileWords(file, need) }));
}

export function Evidence({ need, diff, part }: { need: NeedView; diff: OpenDiff; part?: Part }): JSX.Element {
  const { id, evidence, evidenceState, amended, pictures, links } = need;
  const amendment = amended && amendmentWords(amended, Date.now());
  const earlier = need.rulings.filter(({ inForce, hold }) => !inForce || hold);
  return (
    <div class="evidence">
      {earlierSentences(need, 'person').map(noticeOf)}
      <p class="as-typed">
        <Linked text={need.why} />
      </p>
      {trimmed(evidence.note) && (
        <blockquote>
          <Linked text={trimmed(evidence.note)} />
        </blockquote>
      )}
      {amendment && <Notice heading={amendment.heading} text={amendment.lines} />}
      {pictures.map((picture) => (
        <Picture key={picture.hash} id={id} picture={picture} />
      ))}
      {links.map((link) => (
        <p key={link}>
          <Link href={link} />
        </p>
      ))}
      {/* A diff that was overruled is warned of beside the buttons. */}
      {evidenceState !== 'none' && !overruledWarning(need) && (
        <p class={EVIDENCE_CLASSES[evidenceState]}>{withCommands(evidenceWords(need))}</p>
      )}
      {evidence.notPlain && <Notice text={notPlainWords(need)} />}
      <Diff
        {...diff}
        aboveHunk={(path, hunk) => part && <PieceHead need={need} part={part} path={path} hunk={hunk} />}
      />
      <Thread need={need} />
      {earlier.map((ruling) => (
        <small key={ruling.at}>
          {plain(sentence(describeRuling(need, ruling, 'person')))} {ageOf(ruling.at, Date.now())} ago
          {ruling.disputed && ` on ${plain(ruling.host)}`}
          {ruling.outdated && ', before the ask changed'}
        </small>
      ))}
    </div>
  );
}
