import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AskChange } from '../../../schemas/need';
import type { Seen } from '../../../schemas/seen';
import { assertPerson } from '../../domain/caller';
import { groupsAmong, type Member } from '../../domain/dialogs/same';
import { orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { firstIdOf } from '../../domain/needs/ids';
import type { NeedRow } from '../../domain/needs/view';
import { defaultKeyOf } from '../../domain/rulings/defaults';
import { digestOf, type NeedWithRulings } from '../../domain/rulings/state';
import type { SessionRow } from '../../domain/sessions/rows';
import { iso, millis, WEEK } from '../../domain/time';
import { liveNeeds } from '../../store/index/needs';
import { SEEN } from '../../store/kinds/all';
import { readWord, say } from '../../store/proof/proof';
import { Collection } from '../../store/records/collection';
import { update, withCollection } from '../../store/records/update';
import { storeExists } from '../../store/store';
import { writeAtomically } from '../../system/files/atomic-write';
import type { Context } from '../context/context';

// What this host last showed the person of each ask, and of each session's question. A ruling or a reply that names no
// version is about that one, so an agent cannot swap it between the person's reading and their yes.

/** Past this size the older half is forgotten, so that `list` stays quick. */
const MOST_BYTES = 512 * 1024;

/** The fields of an ask that say what each key does. */
const DECIDES = ['diff', 'options', 'applyOn', 'kind'];

/** A name, and the version that was shown. */
type Entry = [string, string];
const NOTHING = '-';
type ShownNeed = Pick<NeedRow, 'id' | 'firstId' | 'createdAt' | 'digest' | 'status' | 'amendedAt'>;
type ShownSession = Pick<SessionRow, 'id' | 'host' | 'question'>;

function fileOf({ store }: Context): string {
  return join(store.prover?.folder ?? '', 'shown');
}

/**
 * A line for each showing, of which the last counts. It is plain text, as JSON of a thousand asks takes milliseconds.
 * The name comes last, so a line that a kill has cut short names nothing.
 */
function readShown(context: Context): string {
  return orNothing(() => readFileSync(fileOf(context), 'utf8')) ?? '';
}

function versionIn(text: string, name: string): string | undefined {
  const at = text.lastIndexOf(`\t${name}\t`);
  const version = at < 0 ? NOTHING : text.slice(text.lastIndexOf('\n', at) + 1, at);
  return version === NOTHING ? undefined : version;
}

function record(context: Context, entries: Entry[], onlyIfNew = false): void {
  if (!context.store.prover || entries.length === 0) return;
  const text = readShown(context);
  // For one entry it is quicker to search the text, and for many to build a table of it.
  const table =
    entries.length > 1 ? new Map(text.split('\n').map((line) => line.split('\t', 2).reverse() as Entry)) : undefined;
  const isNews = ([name, version]: Entry): boolean => {
    const known = (table ? table.get(name) : versionIn(text, name)) ?? NOTHING;
    return known !== version && (known === NOTHING || !onlyIfNew);
  };
  const added = entries.filter(isNews).map(([name, version]) => `\n${version}\t${name}\t`);
  if (added.length === 0) return;
  const [file, lines] = [fileOf(context), added.join('')];
  orNothing(() => {
    if (text.length < MOST_BYTES) appendFileSync(file, lines, { mode: 0o600 });
    else writeAtomically(file, text.slice(text.indexOf('\n', MOST_BYTES / 2)) + lines, { mode: 0o600 });
  });
}

function needEntries(needs: readonly ShownNeed[]): Entry[] {
  const rulable = needs.filter(({ status }) => needs.length === 1 || status === 'open' || status === 'defaulted');
  return rulable.map((need) => [firstIdOf(need), need.amendedAt ? `${need.digest} ${need.amendedAt}` : need.digest]);
}

function nameOf({ host, id }: ShownSession): string {
  // Quoted, as a session's id is an agent's text, and may contain a line break.
  return JSON.stringify(`${host}:${id}`);
}

/** For a command that the person ran in order to read these. */
export function noteShown(context: Context, needs: readonly ShownNeed[], sessions: readonly SessionRow[] = []): void {
  if (context.caller.role !== 'person') return;
  record(context, [...needEntries(needs), ...sessions.map((row): Entry => [nameOf(row), row.question ?? NOTHING])]);
  noteGroupsShown(context, [...groupsAmong(sessions).values()]);
}

/** Which identical dialogs were shown as one, for `answer --same`. */
export function noteGroupsShown(context: Context, groups: readonly Member[][]): void {
  const entriesOf = (members: Member[]): Entry[] => {
    const ids = members.map(({ dialog }) => dialog.id);
    const name = `same ${fingerprint(ids)}`;
    return ids.length > 0 ? [[name, ids.join(' ')], ...ids.map((id): Entry => [id, name])] : [];
  };
  if (context.caller.role === 'person') record(context, groups.flatMap(entriesOf));
}

export function lastShownWith(context: Context, dialogId: string): string[] {
  const shown = readShown(context);
  return versionIn(shown, versionIn(shown, dialogId) ?? dialogId)?.split(' ') ?? [];
}

/** For one session that the person has opened. It also records that the session had asked nothing. */
export function noteSessionShown(context: Context, session: ShownSession): void {
  if (context.caller.role === 'person') record(context, [[nameOf(session), session.question ?? '']]);
}

/** For a screen or a notice, which nobody may be looking at. It records an ask's first form, and never a later one. */
export function noteFirstShown(context: Context, needs: readonly ShownNeed[]): void {
  record(context, needEntries(needs), true);
}

export function lastShownDigest(context: Context, need: ShownNeed): string | undefined {
  return versionIn(readShown(context), firstIdOf(need))?.split(' ')[0];
}

export function lastShownQuestion(context: Context, session: ShownSession): string | undefined {
  return versionIn(readShown(context), nameOf(session));
}

export function forgetShownQuestion(context: Context, session: ShownSession): void {
  record(context, [[nameOf(session), NOTHING]]);
}

const MOST_QUOTED = 160;

/** In one line, for a refusal. */
function describeChanges(changes: readonly AskChange[]): string {
  const brief = (text: string): string =>
    JSON.stringify(text.length > MOST_QUOTED ? `${text.slice(0, MOST_QUOTED)}…` : text);
  const words = ({ field, from, to }: AskChange): string =>
    from === to ? `${field}: replaced, in ${brief(to)}` : `${field}: was ${brief(from)}, is ${brief(to)}`;
  return changes.map(words).join('; ');
}

/** What has changed since this host showed the ask to the person; nothing where it is as they saw it. */
export function changeSinceShown(context: Context, { need }: NeedWithRulings): string | undefined {
  if (context.caller.role !== 'person') return undefined;
  const [digest, amendedAt] = versionIn(readShown(context), firstIdOf(need))?.split(' ') ?? [];
  const changes = need.amended?.changes.filter(({ at }) => millis(at) > millis(amendedAt)) ?? [];
  // An ask that this host never showed was read elsewhere, perhaps before an amendment changed what a key would do.
  if (digest ? digest === digestOf(need) : !changes.some(({ field }) => DECIDES.includes(field))) return undefined;
  if (changes.length === 0) return 'its file was edited since this host last showed it';
  return `it was amended ${digest ? 'since this host last showed it' : 'and this host has not shown it'} (${describeChanges(changes)})`;
}

// The defaults that the person has looked at. These are kept in the store, so that every host knows.

export function recordSeen(context: Context, rows: readonly NeedRow[]): void {
  const { store } = context;
  const [name, now] = [fingerprint(store.writer), context.now()];
  withCollection(store, SEEN, (collection) => {
    const { record, doubted } = readWord(store, SEEN, name);
    const since = (record ?? doubted?.record)?.since ?? iso(now - WEEK);
    const defaults = [record?.defaults ?? '', ...rows.map(defaultKeyOf)].join(' ').trim();
    say<Seen>(collection, name, now, { since, defaults });
  });
}

/** From the first call on, a default is counted until it is seen. Before it, only those of the last week are. */
export function startCountingDefaults({ store, caller, now }: Context): void {
  if (new Collection(store, SEEN).names().length > 0) return;
  const signer = { by: caller.role, now: now(), startsOver: true };
  const start = { since: iso(signer.now - WEEK), defaults: '' };
  withCollection(store, SEEN, (collection) =>
    update<Seen>(collection, fingerprint(store.writer), signer, (record) => (record ? undefined : start)),
  );
}

/** Records that the person has looked at these needs, and gives those of them that were new defaults. */
export function markSeen(context: Context, ids: readonly string[]): { seen: string[] } {
  assertPerson(context.caller, 'mark a default as seen');
  if (!storeExists(context.store)) return { seen: [] };
  const shown = new Set(ids);
  const rows = liveNeeds(context.store, context.now()).defaulted.filter(({ id }) => shown.has(id));
  if (rows.length > 0) recordSeen(context, rows);
  return { seen: rows.map(({ id }) => id) };
}
