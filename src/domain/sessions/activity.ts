import type { Activity, Stall } from '../../../schemas/fleet';
import { rowOf } from '../text/visible';
import { iso, MINUTE } from '../time';
import { redactedStart } from './message';

// What a session is doing, and whether it has stalled, from the steps of its present turn.

/** The start or the end of a tool call. With no tool, it is only a sign of life. */
export interface Step {
  at: number;
  tool?: string | undefined;
  /** The start of what the call works on, with no mask. */
  target?: string | undefined;
  /** The same for each call with this tool and this input. */
  call?: string | undefined;
  hasEnded?: boolean | undefined;
}

/** In real transcripts, 6 of 13,000 tool calls ran for longer. */
export const SILENT_FOR = 15 * MINUTE;
const LOOPS_FROM = 5;
/** A loop goes round this many calls at most. */
const LONGEST_ROUND = 3;
const MOST_IN_SUMMARY = 160;

const ONLY_READS = /read|grep|glob|^ls$|list|view|search|fetch|todo/i;
const WAITS = /^(write_stdin|read_bash|wait\w*|\w+Output|Monitor)$/;

/** Calls run side by side, so one that has yet to end tells more than a later one that has. */
export function activityIn(steps: readonly Step[], isInTurn: boolean): Activity | undefined {
  const calls = steps.filter(({ tool }) => tool);
  const isOpen = (step: Step, at: number): boolean =>
    !step.hasEnded && !calls.slice(at + 1).some(({ call, tool }) => call === step.call || tool === step.tool);
  const latest = (isInTurn && calls.findLast(isOpen)) || calls.at(-1);
  if (!latest?.tool) return undefined;
  const summary = rowOf(redactedStart(latest.target ?? '', MOST_IN_SUMMARY));
  return { tool: latest.tool, summary, since: iso(latest.at), isRunning: isInTurn && !latest.hasEnded };
}

/** The repeats of one call, back to the last call that was new and could have changed something. */
function repeatsOf(last: Step, ended: readonly Step[]): Step[] {
  const isNew = (step: Step): boolean => ended.filter(({ call }) => call === step.call).length < LOOPS_FROM - 1;
  const changedAt = ended.findLastIndex((step) => !ONLY_READS.test(step.tool ?? '') && isNew(step));
  return ended.slice(changedAt + 1).filter(({ call }) => call === last.call);
}

function loopingSince(steps: readonly Step[], now: number): number | undefined {
  const ended = steps.filter(({ hasEnded, call }) => hasEnded && call);
  for (const last of ended.slice(-LONGEST_ROUND)) {
    const [first, ...rest] = repeatsOf(last, ended);
    // Asking again is how an agent waits for a build.
    const isWaiting = WAITS.test(last.tool ?? '') || /\bsleep \d/.test(last.target ?? '');
    if (first && rest.length + 1 >= LOOPS_FROM && (!isWaiting || now - first.at >= SILENT_FOR)) return first.at;
  }
  return undefined;
}

/** For a session that should be at work, and last reported at `reportedAt`. */
export function stallOf(steps: readonly Step[], reportedAt: number, isInTurn: boolean, now: number): Stall | undefined {
  const lastSign = steps.reduce((latest, { at }) => Math.max(latest, at), reportedAt);
  if (now - lastSign >= SILENT_FOR) return { cause: 'silent', since: iso(lastSign) };
  const since = isInTurn ? loopingSince(steps, now) : undefined;
  return since === undefined ? undefined : { cause: 'looping', since: iso(since) };
}
