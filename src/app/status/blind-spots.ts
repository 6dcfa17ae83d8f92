import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { version } from '../../../package.json';
import type { Session } from '../../../schemas/session';
import { CLIENTS } from '../../clients/all';
import { orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { WHOLE_ID } from '../../domain/needs/ids';
import { isUndelivered, type NeedRow } from '../../domain/needs/view';
import { projectOf } from '../../domain/projects';
import { trustCommand, type Unpaired } from '../../domain/proof';
import { type BlindSpot, blindSpot } from '../../domain/sessions/causes';
import { type Fleet, isSilent } from '../../domain/sessions/rows';
import { waitOf } from '../../domain/sessions/transitions';
import { shellWord } from '../../domain/text/shell-words';
import { askName } from '../../domain/words/needs';
import { NEEDS } from '../../store/kinds/all';
import { SESSIONS } from '../../store/kinds/sessions';
import { NeedReader } from '../../store/records/need-reader';
import { isFull } from '../../store/store';
import { pathOf } from '../../system/files/rooted-files';
import { realPathOf } from '../../system/files/work-files';
import { hooksIn, isLauncher, targetOf } from '../../system/launcher/launcher';
import { missedEvents } from '../../system/state/notes';
import type { Context } from '../context/context';
import { whyNotSent } from '../needs/other-hosts';
import { pairingCommand, publishedKey, whyNotTrusted } from '../trust/keys';

/** Session records that are out of date because a hook could not read its event or write it. */
export function outdatedSessions({ env, store }: Context, sessions: ReadonlyMap<string, Session>): Fleet['unreadable'] {
  const byFile = new Map<string, Fleet['unreadable'][number]>();
  for (const missed of new Set(missedEvents(env, store.root))) {
    const [name, session] =
      [...sessions].find(([, { host, id }]) => host === store.host && fingerprint(id) === missed) ?? [];
    const whose = session ? `the ${session.agent} session in ${projectOf(session)}` : 'a session';
    const what = `could not write an event of ${whose}, which may still wait. \`needs doctor\` says why. Look at the panes first.`;
    const file = session ? `${SESSIONS.folder}/${name}${SESSIONS.extension}` : SESSIONS.folder;
    const lost = [...(byFile.get(file)?.lost ?? []), missed];
    byFile.set(file, {
      file,
      problem: `is out of date: a hook ${what}`,
      message: `A hook ${what}`,
      cause: 'event-lost',
      lost,
    });
  }
  const full = { file: SESSIONS.folder, problem: 'may be out of date: the disk is full, so no hook can write' };
  return [...byFile.values(), ...(isFull(store) ? [{ ...full, cause: 'disk-full' as const }] : [])];
}

/** Needs that another host's record lists as open, and whose files have not arrived. */
function needsInTransit({ store }: Context, { hosts, rows }: Fleet): BlindSpot[] {
  const known = new Set(rows.map(({ id }) => id));
  const isMissing = (id: string): boolean =>
    !known.has(id) && WHOLE_ID.test(id) && !existsSync(pathOf(store, `${NEEDS.folder}/${id}${NEEDS.extension}`));
  return hosts.flatMap(({ host, open = [] }) => {
    const id = host === store.host ? undefined : open.find(isMissing);
    const message = `${host} tells of the need ${id}, which has not arrived here.`;
    return id ? [blindSpot('record-in-transit', message)] : [];
  });
}

/** Clients whose hooks for this store would find no Node or no `needs`. It starts no process. */
export function hooksThatCannotRun({ env, caller, store }: Context): BlindSpot[] {
  return CLIENTS.flatMap(({ name, title, hooksFile }) => {
    for (const hook of hooksFile ? hooksIn(hooksFile(env, caller.cwd)) : []) {
      const [program = ''] = hook.program;
      // A bare name is looked up on the client's PATH, which we do not know.
      const target = isAbsolute(program) ? targetOf(hook, env) : undefined;
      if (!target || !('lost' in target) || (hook.dir && realPathOf(hook.dir) !== realPathOf(store.root))) continue;
      const message = `The hooks of ${title} cannot run, as they do not find ${target.lost}. A session may be waiting unseen.`;
      const dir = hook.dir ? ` --dir ${shellWord(hook.dir)}` : '';
      return blindSpot('hooks-cannot-run', message, isLauncher(program) ? 'launcher' : name + dir);
    }
    return [];
  });
}

/** The other hosts that have something for the person to settle, or a ruling to take, and do not trust this one. */
export function unpairedHosts(context: Context, { rows, sessions }: Fleet, moreHosts: string[] = []): Unpaired[] {
  const here = context.store.host;
  const asking = new Set([...rows.map(({ pane }) => pane.host), ...moreHosts]);
  const waiting = new Set(sessions.filter(waitOf).map(({ host }) => host));
  const isUnpaired = (host: string): boolean =>
    whyNotTrusted(context, host) !== undefined && (waiting.has(host) || !publishedKey(context, host)?.trustsStore);
  const hosts = [...new Set([...asking, ...waiting])].filter(isUnpaired);
  const mend = hosts.length > 0 ? (orNothing(() => pairingCommand(context)) ?? trustCommand(here)) : '';
  return hosts.sort().map((host) => ({ host, mend }));
}

/** A need that is settled here still waits where its asker's host does not trust this one. */
function stillWaiting({ store, now }: Context, { rows, unpaired = [] }: Fleet): BlindSpot[] {
  const isOurs = ({ id }: NeedRow): unknown =>
    new NeedReader(store).read(id).found?.rulings.some(({ by, host }) => by === 'person' && host === store.host);
  const isUntold = (need: NeedRow): boolean => need.ruling?.by === 'person' && isUndelivered(need, now());
  return unpaired.flatMap((each) => {
    const row = rows.find((need) => need.pane.host === each.host && isUntold(need) && isOurs(need));
    const message = `Your ruling on ${row && askName(row)} does not count on ${each.host}, which does not trust this host. Mend it there.`;
    return row ? [{ cause: 'host-unpaired' as const, message, mend: each.mend }] : [];
  });
}

/** Says on each row whose ruling the asker has yet to see, where that is because it is still on this host. */
export function markNotSent(context: Context, rows: readonly NeedRow[]): void {
  for (const row of context.config.peers.length > 0 ? rows : []) {
    const { ruling, pane } = row;
    const isOnItsWay = ruling?.by === 'person' && !row.seen && pane.host !== context.store.host;
    const notSent = isOnItsWay && whyNotSent(context, pane.host, ruling.at);
    if (notSent) row.notSent = notSent;
  }
}

/** All machines upgrade together, so another version may not report a wait as we expect. A silent host is named anyway. */
function hostsOnOtherVersions({ now }: Context, { hosts, here }: Fleet): BlindSpot[] {
  return hosts
    .filter((record) => record.host !== here && record.version !== version && !isSilent(record, now()))
    .map(({ host, version: theirs = '1.1 or earlier' }) =>
      blindSpot(
        'host-version',
        `${host} runs needs ${theirs}, and this host runs ${version}, so a wait there may be missed. Upgrade the older one.`,
      ),
    );
}

/** What the fleet's own records cannot show of the other hosts. */
export function blindSpotsElsewhere(context: Context, fleet: Fleet): BlindSpot[] {
  return [needsInTransit, hostsOnOtherVersions, stillWaiting].flatMap((find) => find(context, fleet));
}
