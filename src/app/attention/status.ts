import { type Fleet, rollUp, type Status } from '../../domain/attention/roll-up';
import { HOSTS, MARKS } from '../../store/kinds/fleet';
import { SESSIONS } from '../../store/kinds/sessions';
import { snapshot } from '../../store/need-index';
import { Shelf, unreadableOf } from '../../store/shelf';
import { storeExists } from '../../store/store';
import { everyBoard } from '../board/read';
import type { Context } from '../context';
import { statesInForce } from '../substates/read';
import { type ProbeOptions, probe } from './probe';

export type Looking = Pick<ProbeOptions, 'slow'>;

/** The sessions and all that bears on their marks, without the needs or the board. */
export function gatherSessions(context: Context, { slow }: Looking = {}): Fleet {
  const { store } = context;
  const read = {
    sessions: new Shelf(store, SESSIONS).readAll(),
    hosts: new Shelf(store, HOSTS).readAll(),
    marks: new Shelf(store, MARKS).readAll(),
  };
  const sessions = [...read.sessions.records.values()];
  const hosts = [...read.hosts.records.values()];
  const set = statesInForce(context);
  return {
    here: store.host,
    rows: [],
    sessions,
    probed: probe(context, sessions, { slow, published: hosts.find(({ host }) => host === store.host) }),
    hosts,
    marks: [...read.marks.records.values()],
    states: set.states,
    board: [],
    unreadable: [...set.unreadable, ...Object.values(read).flatMap(({ damaged }) => damaged.map(unreadableOf))],
  };
}

/** The answer to "does anything need me?", for every face. */
export function fleetStatus(context: Context, looking: Looking = {}): Status {
  const { store, onProgress } = context;
  const now = context.now();
  const fleet = gatherSessions(context, looking);
  if (!storeExists(store)) return rollUp({ ...fleet, storeMissing: true }, now);
  const needs = snapshot(store, now, { onProgress });
  const board = everyBoard(context);
  const unreadable = [...needs.unreadable, ...fleet.unreadable, ...board.unreadable];
  return rollUp({ ...fleet, rows: needs.rows, board: board.rows, unreadable }, now);
}
