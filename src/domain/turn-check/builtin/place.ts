export interface Placement {
  choice: 'decision' | 'act';
  confidence: number;
}

export function placeWait(text: string): Placement {
  return { choice: text.slice(-400).includes('?') ? 'decision' : 'act', confidence: 0.7 };
}
