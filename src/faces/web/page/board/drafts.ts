import { jsonDraft, type Kept } from '../kit/memory';

/** A line, or with `id` one of its entries. */
export interface Place {
  board: string;
  key: string;
  id?: string | undefined;
}

/** What has been typed for a place, and not yet sent. */
export interface BoardDraft extends Place {
  /** An entry to add. */
  entry?: string | undefined;
  once?: string;
  edit?: { value: string; base: string; once?: string } | undefined;
}

export const BOARD_PATH = '#/board';
/** In an address, it stands where the id of an entry would. */
export const ADDING = '+';

export function boardPath({ board, key, id }: Place): string {
  return [BOARD_PATH, ...[board, key, ...(id ? [id] : [])].map(encodeURIComponent)].join('/');
}

/** They are kept together, so that one whose place has gone is still found and shown. */
export const drafts = jsonDraft<BoardDraft[]>('board', []);

/** Each text gets a word of its own, by which the server knows a second sending of it. */
export function freshWord(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join('-');
}

export function draftAt({ board, key, id }: Place): Kept<BoardDraft> {
  const isOwn = (each: Place): boolean => each.board === board && each.key === key && each.id === id;
  const set = (next: BoardDraft): void => {
    const others = drafts.get().filter((each) => !isOwn(each));
    drafts.set(next.entry || next.edit ? [...others, next] : others);
  };
  return { get: () => drafts.get().find(isOwn) ?? { board, key, id }, set };
}
