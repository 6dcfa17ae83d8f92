import { edited, textOf } from './field';
import { ifDeliberate, invitingAnother, tooQuick } from './guard';
import type { Key } from './keyboard';
import { searched } from './selection';
import { type Entry, hint, type Question, type State, type Step, withNote } from './state';

export function pressOnQuestion(state: State, question: Question, key: Key): Step {
  const closed = { ...state, question: undefined };
  if (question.type === 'drop') {
    if (key.name === 'd' && !key.inBurst) return { state: closed, effect: { type: 'drop-line', line: question.line } };
    return hint(closed, 'The line stays.');
  }
  const { ruling, askedAt } = question;
  if (key.name !== 'enter' && key.name.toLowerCase() !== ruling.choice?.press.toLowerCase())
    return hint(closed, 'Nothing was ruled.');
  // A key that was on its way before the question was on the screen does not answer it.
  return key.at > askedAt ? ifDeliberate(state, key, { state: closed, effect: ruling }) : tooQuick(state, key);
}

function entered(state: State, entry: Entry): Step {
  const text = textOf(entry.field);
  const closed = { ...state, entry: undefined };
  switch (entry.type) {
    case 'search':
      return { state: closed };
    case 'note':
      return { state: withNote({ ...closed, guard: invitingAnother(state.guard) }, entry.need, text.trim()) };
    // The editor stays open until the write is made, so that a refusal loses no text.
    case 'line-key':
      if (text.trim() === '') return { state: closed };
      return { state, effect: { type: 'open-line', line: { board: entry.board, key: text.trim() } } };
    case 'line-value':
      return { state, effect: { type: 'put-line', line: entry.line, value: text, over: entry.over } };
  }
}

export function pressInEntry(state: State, entry: Entry, key: Key): Step {
  const isSearch = entry.type === 'search';
  if (key.name === 'enter' || (isSearch && ['up', 'down', 'tab'].includes(key.name))) return entered(state, entry);
  if (key.name === 'escape') return { state: { ...(isSearch ? searched(state, '') : state), entry: undefined } };
  const field = edited(entry.field, key);
  const next = { ...state, entry: { ...entry, field } };
  return { state: isSearch ? searched(next, textOf(field)) : next };
}
