import { stripVTControlCharacters } from 'node:util';
import type { HistoryEntry } from '../../domain/history/entries';
import type { Display } from '../terminal/colours';
import { prose } from '../terminal/layout';
import { cell, truncate, visible } from '../terminal/text';
import { accountOf, outcomeOf, whenOf, whoseOf } from '../words/history';
import { rowsIn } from './rows';
import type { State } from './state';

function pastText(entry: HistoryEntry, { colours }: Display): string {
  const what = cell(visible(`${entry.status === 'defaulted' ? 'default: ' : ''}${outcomeOf(entry)}`), 20);
  const whose = colours.dim(cell(visible(entry.project ?? entry.host), 10));
  const paint = entry.isNewDefault ? colours.yellow : colours.cyan;
  return `${colours.dim(whenOf(entry).slice(5))} ${whose} ${paint(what)} ${visible(entry.title)}`;
}

export function pastLines(entry: HistoryEntry, { colours, width }: Display): string[] {
  return [
    ...prose(`${whenOf(entry)} · ${whoseOf(entry)} · ${accountOf(entry)}`, width).map(colours.cyan),
    ...(entry.note ? prose(`Note: ${entry.note}`, width) : []),
  ];
}

/** The heading and `room` rows around the selection, with the ids of the entries among them. */
export function historyList(state: State, display: Display, room: number): { lines: string[]; ids: string[] } {
  const { colours, width } = display;
  const rows = rowsIn(state.panels);
  const at = rows.findIndex(({ id }) => id === state.selected.id);
  const top = Math.max(0, Math.min(rows.length - room, at - Math.floor(room / 2)));
  const shown = rows.slice(top, top + room);
  const lines = shown.map(({ id, type, past }) => {
    const nothing = type === 'gone' ? 'gone' : state.search ? 'Nothing matches.' : 'The history is empty.';
    const text = past ? pastText(past, display) : colours.dim(nothing);
    if (id !== state.selected.id) return truncate(`  ${text}`, width);
    return colours.inverse(cell(`> ${stripVTControlCharacters(text)}`, width));
  });
  const below = rows.length - top - room;
  const more = below > 0 ? colours.dim(`  ↓${below}${state.history?.read?.hasMore ? '+' : ''} more`) : '';
  return {
    lines: [truncate(colours.bold('History') + more, width), ...lines],
    ids: shown.flatMap(({ past }) => past?.id ?? []),
  };
}
