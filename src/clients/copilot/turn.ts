import type { TurnEnd } from '../../domain/sessions/event';
import { textIn } from '../../domain/shape/values';
import type { Payload } from '../client';
import { entriesOf, type Transcript, transcriptAt } from './transcript';

/** Empty for a turn in which the agent said nothing; nothing where the log does not show the turn. */
function lastMessageIn(transcript: Transcript): string | undefined {
  const last = entriesOf(transcript, /^(user\.message|assistant\.message|session\.task_complete)$/).findLast(
    ({ subagent, data }) => !subagent && textIn(data.summary ?? data.content).trim() !== '',
  );
  return last && (last.type === 'user.message' ? '' : textIn(last.data.summary ?? last.data.content));
}

function runningSubagents(transcript: Transcript): TurnEnd['tasks'] {
  const entries = entriesOf(transcript, /^(subagent\.(started|completed|failed)|session\.resume)$/);
  const ofThisRun = entries.slice(entries.findLastIndex(({ type }) => type === 'session.resume') + 1);
  const running = [...new Map(ofThisRun.map((entry) => [entry.subagent, entry])).values()]
    .filter(({ type }) => type === 'subagent.started')
    .map(({ data }) => ({ description: textIn(data.agentDescription) }));
  // Shells may run in the background too, so finding none proves nothing.
  return running.length > 0 ? running : undefined;
}

/** The `agentStop` event lacks the last message. */
export function turnEndOf(payload: Payload): TurnEnd {
  const transcript = transcriptAt(textIn(payload.transcriptPath), payload);
  const text = transcript && lastMessageIn(transcript);
  const tasks = transcript && runningSubagents(transcript);
  return { text: text ?? '', isTextMissing: text === undefined, tasks, hasCrons: false };
}
