import { NeedsError, orNothing } from '../../domain/errors';
import { isMapping } from '../../domain/shape/values';
import { PRESET } from '../../domain/substates/set';
import { checkedWord } from '../../domain/text/words';
import { placeWait } from '../../domain/turn-check/builtin/asks';
import { isRemote, placedBy } from '../../domain/turn-check/placement';
import { fitToSend } from '../../domain/turn-check/questions';
import { type CheckedTurn, scoreTurns } from '../../domain/turn-check/score';
import { appliedVerdict, isWaiting, UNREAD_MEND, VERDICTS } from '../../domain/turn-check/verdict';
import type { Context } from '../context/context';
import { remotePlacement, remoteVerdict } from './remote';
import { builtinVerdict } from './verdict';

/** Classifies a text against the preset, with the configured provider; with `off`, as `builtin` would. */
export async function checkTurn(context: Context, text: string): Promise<CheckedTurn> {
  const exchange =
    isRemote(context.config.turnCheck) && text.trim() !== '' && fitToSend({ response: text, request: '' });
  const { verdict, confidence, isUnread } = exchange ? await remoteVerdict(context, exchange) : builtinVerdict(text);
  if (isUnread) return { verdict: 'unknown', confidence: 0, subState: null, mend: UNREAD_MEND };
  if (!isWaiting(appliedVerdict({ verdict, confidence }))) return { verdict, confidence, subState: null };
  const { subState } = exchange ? await remotePlacement(context, exchange, PRESET) : placedBy(placeWait(text), PRESET);
  return { verdict, confidence, subState };
}

interface Turn extends Record<string, unknown> {
  text: string;
  line: number;
}

function turnIn(text: string, line: number): Turn {
  const value: unknown = orNothing(() => JSON.parse(text));
  if (isMapping(value) && typeof value.text === 'string') return { ...value, text: value.text, line };
  const message = `Line ${line} is not a JSON object with a "text".`;
  throw new NeedsError('usage', message, 'Write one {"text": "…"} on each line.');
}

export function turnsIn(jsonLines: string): Turn[] {
  return jsonLines.split('\n').flatMap((text, index) => (text.trim() === '' ? [] : [turnIn(text, index + 1)]));
}

export type Score = ReturnType<typeof scoreTurns>;

/** Scores the provider on lines that also have the right `verdict`, and for a wait the right `sub`. */
export async function scoreLabelled(context: Context, jsonLines: string): Promise<Score> {
  const labelled = turnsIn(jsonLines).map(({ text, line, verdict, sub }) => ({
    text,
    expected: {
      verdict: checkedWord(String(verdict), VERDICTS, `Line ${line}: the verdict`),
      sub: sub ? checkedWord(String(sub), ['decision', 'act'], `Line ${line}: the sub`) : null,
    },
  }));
  const rows = [];
  for (const { text, expected } of labelled) rows.push({ expected, got: await checkTurn(context, text) });
  return scoreTurns(rows);
}
