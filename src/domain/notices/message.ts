import { fingerprint } from '../hash';
import { groupedByProject } from '../projects';
import { cut, rowOf } from '../text/visible';
import { plural } from '../text/words';
import type { Notice } from './plan';

export type Message = Pick<Notice, 'key' | 'message' | 'path' | 'urgency'> & { title: string };

/** ntfy takes a text of 4,096 bytes for an attachment. */
const MOST_CHARACTERS = 1300;
const MOST_IN_DETAIL = 200;

function detailOf({ detail }: Notice): string {
  return cut(rowOf(detail), MOST_IN_DETAIL);
}

function counted(names: string[], word: (name: string, count: number) => string): string[] {
  return [...new Set(names)].map((name) => word(name, names.filter((each) => each === name).length));
}

/** A line that counts one project's notices by kind. Their details follow, each once. */
function projectLines({ name, items }: { name: string; items: Notice[] }): { counts: string; details: string[] } {
  const kinds = items.map(({ kind }) => kind);
  const details = items.map(detailOf).filter(Boolean);
  return {
    counts: `${name}: ${counted(kinds, (kind, count) => plural(count, kind)).join(', ')}`,
    details: counted(details, (detail, count) => `- ${detail}${count > 1 ? ` (×${count})` : ''}`),
  };
}

function fitted(lines: string[]): string[] {
  let room = MOST_CHARACTERS;
  const kept = lines.filter((line) => {
    room -= line.length + 1;
    return room > 0;
  });
  return kept.length < lines.length ? [...kept, `And ${lines.length - kept.length} more.`] : kept;
}

/** One message for one notice or several. Empty the `detail` of each that must not tell it. */
export function messageFor(notices: readonly [Notice, ...Notice[]]): Message {
  const [first] = notices;
  const { key, project, kind, message, path, urgency } = first;
  if (notices.length === 1)
    return {
      key,
      title: `${project}: ${kind}`,
      message: [detailOf(first), message].filter(Boolean).join('\n'),
      path,
      urgency,
    };
  const projects = groupedByProject(notices, ({ project }) => project).map(projectLines);
  const whole = projects.flatMap(({ counts, details }) => [counts, ...details]);
  const lines = whole.join('\n').length < MOST_CHARACTERS ? whole : projects.map(({ counts }) => counts);
  return {
    key: fingerprint(notices.map(({ key }) => key)),
    title: urgency === 'low' ? plural(notices.length, kind) : `${notices.length} things need you`,
    message: fitted(lines).join('\n'),
    path: '/',
    urgency: notices.some((each) => each.urgency === 'high') ? 'high' : urgency,
  };
}
