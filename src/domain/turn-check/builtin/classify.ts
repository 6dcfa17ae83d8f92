import type { Verdict } from '../verdict';

export interface TurnReading {
  verdict: Verdict;
  confidence: number;
  isHandoff: boolean;
}

export function classifyTurn(text: string): TurnReading {
  const last = text.slice(-2000).trim().split('\n\n').at(-1) ?? '';
  if (last === '') return { verdict: 'done', confidence: 0, isHandoff: false };
  if (last.includes('?')) return { verdict: 'needs_input', confidence: 0.8, isHandoff: false };
  return { verdict: 'done', confidence: 0.7, isHandoff: /you can close this session/i.test(last) };
}
