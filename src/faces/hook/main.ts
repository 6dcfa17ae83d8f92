import type { ContextOptions } from '../../app/context/context';
import { hookContext, logHookFailure, payloadIn, readHookInput } from '../../app/hooks/input';
import { recordUsage, runOwnStatusLine } from '../../app/hooks/status-line';
import { takeHookEvent } from '../../app/hooks/take-event';
import { STDERR, STDOUT, writeAll } from '../../app/io/streams';
import type { ClientName, Payload } from '../../domain/sessions/event';
import { textIn } from '../../domain/shape/values';
import { usageParts } from '../words/usage';

// The clients take an exit status of 2 as an order to block, and show any other but 0 as an error. So this face
// parses its own few flags, and whatever goes wrong goes to the log that `needs doctor` reads.

const WAKES_THE_AGENT = 2;
/** After `/clear`, the ordinary hook beside this one has yet to hand the needs to the new session. */
const HANDOVER_MS = 2000;

/** Tells the launcher of a path whose code is worth caching. */
type CacheAlso = (path: string) => void;

function outputFor(client: ClientName, payload: Payload, text: string): object {
  const hookEventName = textIn(payload.hook_event_name);
  if (client === 'codex' && hookEventName === 'Stop') return { decision: 'block', reason: text };
  return { hookSpecificOutput: { hookEventName, additionalContext: text } };
}

async function event(client: ClientName, contextOptions: ContextOptions, cacheAlso: CacheAlso): Promise<void> {
  const payload = payloadIn(readHookInput());
  await takeHookEvent(hookContext(contextOptions, payload), client, payload, (news) => {
    cacheAlso('delivery');
    // The prompt that woke Codex says it already.
    const untold = news.filter((text) => !textIn(payload.prompt).includes(text));
    if (untold.length > 0) writeAll(STDOUT, `${JSON.stringify(outputFor(client, payload, untold.join('\n')))}\n`);
  });
}

function statusLine(contextOptions: ContextOptions, wrapped: string | undefined): void {
  const input = readHookInput();
  try {
    const payload = payloadIn(input);
    const parts = usageParts(recordUsage(hookContext(contextOptions, payload), payload));
    if (wrapped === undefined) writeAll(STDOUT, `${parts.join(' · ')}\n`);
  } finally {
    if (wrapped !== undefined) writeAll(STDOUT, runOwnStatusLine(contextOptions, wrapped, input));
  }
}

async function wake(contextOptions: ContextOptions): Promise<void> {
  const payload = payloadIn(readHookInput());
  // `claude -p` ends with its turn, so there is nobody to wake.
  if (payload.agent_id || contextOptions.env.CLAUDE_CODE_SESSION_ATTENDED === '0') return;
  const context = hookContext(contextOptions, payload);
  if (payload.hook_event_name === 'SessionStart') await new Promise((resolve) => setTimeout(resolve, HANDOVER_MS));
  const { waitToWake } = require('../../app/delivery/wake-claude') as typeof import('../../app/delivery/wake-claude');
  await waitToWake(context, context.caller.sessionId, (news) => {
    writeAll(STDERR, `${news.join('\n')}\n`);
    process.exitCode = WAKES_THE_AGENT;
  });
}

interface Flags {
  which: string;
  dir: string | undefined;
  wrap: string | undefined;
  unknown: string[];
}

function flagsIn(argv: string[]): Flags {
  const given = (flag: string): string | undefined =>
    argv.includes(flag)
      ? (argv[argv.indexOf(flag) + 1] ?? '')
      : argv.find((word) => word.startsWith(`${flag}=`))?.slice(flag.length + 1);
  const rest = argv.filter(
    (word, index) => !/^--(dir|wrap)(=|$)/.test(word) && !['--dir', '--wrap'].includes(argv[index - 1] ?? ''),
  );
  const [, which = '', ...extra] = rest.filter((word) => !word.startsWith('-'));
  const unknown = [...rest.filter((word) => word.startsWith('-')), ...extra];
  return { which, dir: given('--dir'), wrap: given('--wrap'), unknown };
}

function directory(): string {
  try {
    return process.cwd();
  } catch {
    return '/';
  }
}

export async function main(argv: string[], cacheAlso: CacheAlso): Promise<void> {
  const { env } = process;
  const { which, dir, wrap, unknown } = flagsIn(argv);
  // The event is still taken: a dropped one could hide a wait.
  if (unknown.length > 0) logHookFailure(env, which, new Error(`ignored ${unknown.join(' ')}`));
  try {
    const contextOptions = { env, cwd: directory(), dir };
    if (which === 'claude' || which === 'codex') await event(which, contextOptions, cacheAlso);
    else if (which === 'statusline') statusLine(contextOptions, wrap);
    else if (which === 'wake') await wake(contextOptions);
    else {
      writeAll(STDERR, 'needs: the hook must be claude, codex, statusline or wake. See `needs hook --help`.\n');
      throw new Error('there is no such hook');
    }
  } catch (error) {
    logHookFailure(env, which, error);
  }
}
