import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { PictureView } from '../../../../domain/needs/attachments';
import type { NeedView } from '../../../../domain/needs/view';
import { Link } from '../kit/text';
import { plain } from '../parts';
import { request } from '../server';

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
