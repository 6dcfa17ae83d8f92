import { bare, type FileText } from './file-text';

/** Enough places to tell one from several, and to name a few. */
const PLACES_KEPT = 4;

interface State {
  next: Map<string, State>;
  fallback?: State;
  /** The first few line indexes at which this state's lines end. */
  ends: number[];
}

/**
 * The first few places of each block of lines. One Aho-Corasick pass serves all the blocks, because a
 * search for each would take quadratic time on thousands of hunks or a file of identical lines.
 */
export function findBlocks(file: Pick<FileText, 'count' | 'line'>, blocks: string[][]): number[][] {
  const root: State = { next: new Map(), ends: [] };
  const finals = blocks.map((block) => block.reduce(childOf, root));
  const step = (from: State | undefined, line: string): State => {
    for (let state = from; state; state = state.fallback) {
      const next = state.next.get(line);
      if (next) return next;
    }
    return root;
  };

  const byDepth = [root];
  for (const state of byDepth) {
    for (const [line, child] of state.next) {
      child.fallback = step(state.fallback, line);
      byDepth.push(child);
    }
  }
  for (let index = 0, state = root; index < file.count; index++) {
    state = step(state, bare(file.line(index)));
    if (state.ends.length < PLACES_KEPT) state.ends.push(index);
  }
  for (const { fallback, ends } of byDepth.reverse()) {
    fallback?.ends.push(...ends.slice(0, PLACES_KEPT - fallback.ends.length));
  }
  return finals.map((state, index) =>
    state === root ? [] : state.ends.map((end) => end + 1 - (blocks[index]?.length ?? 0)).sort((a, b) => a - b),
  );
}

function childOf(state: State, line: string): State {
  const key = bare(line);
  const child = state.next.get(key) ?? { next: new Map(), ends: [] };
  state.next.set(key, child);
  return child;
}
