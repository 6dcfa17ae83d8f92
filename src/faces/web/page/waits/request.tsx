import type { JSX } from 'preact';
import type { SessionView } from '../../../../app/dialogs/show-wait';
import type { SessionRow } from '../../../../domain/sessions/rows';
import { Markdown } from '../kit/text';
import { useResource } from '../kit/use-resource';
import { ErrorNotice } from '../parts';

/** What the person last asked of a session, which the status leaves out. */
export function Request({ session: { host, id, since } }: { session: SessionRow }): JSX.Element {
  const { value, failure } = useResource<SessionView>(`sessions/${encodeURIComponent(`${host}:${id}`)}`, since);
  if (!value?.request) return <ErrorNotice failure={failure} />;
  return (
    <div class="request">
      <small>You asked</small>
      <Markdown text={value.request} />
    </div>
  );
}
