import { broken, type CheckResult, ok, warning } from '../../domain/check-result';
import { asNeedsError } from '../../domain/errors';
import { unpairedSentence, unverifiedSentence } from '../../domain/proof';
import { SILENT_AFTER } from '../../domain/sessions/rows';
import { shellWord } from '../../domain/text/shell-words';
import { millis } from '../../domain/time';
import { accessTo, addCommand, remoteAt } from '../../peers/git/keys';
import { carrierOf } from '../../peers/target';
import { storeExists } from '../../store/store';
import type { Context } from '../context/context';
import { viewOfPeer } from '../peers/list';
import { fleetStatus } from '../status/status';
import { isTrustedBy, pairingCommand } from '../trust/keys';

function keyFault({ env }: Context, target: string): CheckResult | undefined {
  const remote = remoteAt(target, env);
  try {
    const { keys, isPlain } = accessTo(remote);
    if (isPlain || keys.length > 0) return undefined;
  } catch (error) {
    const { message, hint } = asNeedsError(error);
    return broken(message, hint);
  }
  const mend = `Run \`${addCommand(remote)}\`, with --key if another machine has made one.`;
  return broken(`This host has no key for ${target}, so it pushes nothing there.`, mend);
}

/** Of a peer over ssh or git, from what the last sync or the link noted: doctor reaches for nothing. */
export function remotePeerResult(context: Context, target: string): CheckResult {
  const { live, failing, lastSuccess, lastFailure } = viewOfPeer(context, target);
  const sync = `Run \`needs sync ${shellWord(target)}\`.`;
  if (live) return ok(`${target} is live.`);
  const fault = carrierOf(target) === 'git' && keyFault(context, target);
  if (fault) return fault;
  if (failing && lastFailure && (!lastSuccess || lastFailure.at >= lastSuccess))
    return broken(`${target} could not be synced at ${lastFailure.at}: ${lastFailure.cause}`, sync);
  if (!lastSuccess) return warning(`${target} has never been synced.`, sync);
  const keepLive = 'Run `needs setup service`, which keeps `needs link` running.';
  if (failing) return broken(`The link has not heard from ${target} since ${lastSuccess}.`, keepLive);
  const isStale = context.now() - millis(lastSuccess) > SILENT_AFTER;
  const why = isStale ? 'so "all clear" is withheld' : 'and no link keeps it live';
  return warning(`${target} was last synced at ${lastSuccess}, ${why}.`, keepLive);
}

/** Whether the person's word counts on each host that asks, and whether any that is stored here is in doubt. */
export function pairingResults(context: Context): CheckResult[] {
  if (!storeExists(context.store)) return [];
  const { unverified, unpaired, needs, sessions } = fleetStatus(context);
  const asking = new Set([
    ...needs.map(({ pane }) => pane.host),
    ...sessions.map(({ host }) => host),
    ...unpaired.map(({ host }) => host),
  ]);
  const others = [...asking].filter((host) => host !== context.store.host).sort();
  return [
    ...others.map((host) =>
      isTrustedBy(context, host)
        ? ok(`${host} trusts this host.`)
        : warning(unpairedSentence(host), `Run this on ${host}: ${pairingCommand(context)}`),
    ),
    ...unverified.map((each) => warning(unverifiedSentence(each), `If it is yours, run \`${each.mend}\`.`)),
  ];
}
