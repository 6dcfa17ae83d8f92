import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { SessionRow } from '../../../../domain/sessions/rows';
import { leftOutWords, type Review, reviewHeading } from '../../../../domain/words/review';
import { sessionName } from '../../../../domain/words/sessions';
import { Button, ErrorNotice, Notice, plain } from '../kit/controls';
import { Diff, useDiff } from '../kit/diff';
import { Verbatim } from '../kit/text';
import { useWriter } from '../server';

const ASK_AGAIN_MS = 1000;

/** What has changed in a session's checkout. Nothing is fetched before the tap. */
export function Changes({ session, isLocked }: { session: SessionRow; isLocked: boolean }): JSX.Element {
  const [review, setReview] = useState<Review>();
  const { write, failure } = useWriter(sessionName(session));
  const fetchReview = async (request?: string): Promise<void> =>
    setReview(await write<Review>('sessions.diff', { id: session.id, host: session.host, request }));
  useEffect(() => {
    const timer = review?.status === 'pending' ? setTimeout(fetchReview, ASK_AGAIN_MS, review.request) : undefined;
    return () => clearTimeout(timer);
  }, [review]);
  const diff = useDiff(review?.files ?? []);
  const toggle = (): unknown => (review ? setReview(undefined) : fetchReview());
  return (
    <section class="answer" aria-label="Its changes">
      <Button label={review ? 'Hide its changes' : 'Show its changes'} shortcut="d" disabled={isLocked} act={toggle} />
      <ErrorNotice failure={failure} />
      {review && <p role="status">{plain(reviewHeading(review, Date.now()))}</p>}
      {review && review.leftOut.length > 0 && <Notice text={leftOutWords(review)} />}
      {review && review.commits.length > 0 && <Verbatim text={review.commits.join('\n')} />}
      <Diff {...diff} />
    </section>
  );
}
