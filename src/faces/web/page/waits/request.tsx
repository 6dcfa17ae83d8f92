import type { JSX } from 'preact';
import type { SessionView } from '../../../../app/dialogs/show-wait';
import type { SessionRow } from '../../../../domain/sessions/rows';
import { Markdown } from '../kit/text';
import { type Resource, useResource } from '../kit/use-resource';
import { ErrorNotice } from '../parts';

/** What the status leaves out of a session. */
export function useSessionView({ host, id, since }: SessionRow): Resource<SessionView> {
  return useResource<SessionView>(`sessions/${encodeURIComponent(`${host}:${id}`)}`, since);
}

/** What the person last asked of a session. */
export function Request({ session }: { session: SessionRow }): JSX.Element {
  const { value, failure } = useSessionView(session);
  if (!value?.request) return <ErrorNotice failure={failure} />;
  return (
    <div class="request">
      <small>You asked</small>
      <Markdown text={value.request} />
    </div>
  );
}
