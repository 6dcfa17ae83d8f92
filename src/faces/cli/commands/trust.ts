import { fetchOfferedKey, pairWith } from '../../../app/peers/pair';
import { distrustHost, type KnownHost, listTrust, type TrustReport } from '../../../app/trust/keys';
import { NeedsError, Refused } from '../../../domain/errors';
import { visible } from '../../terminal/text';
import type { Cli } from '../cli';
import { type Define, example } from '../define';
import { assertTerminal, prompt } from '../prompt';

function hostLine({ host, fingerprint, trusted, changed, trustsThisHost }: KnownHost): string {
  const here = changed ? 'ITS KEY HAS CHANGED, and is not trusted' : trusted ? 'trusted' : 'not trusted';
  return `  ${host}  ${fingerprint}  ${here}; ${trustsThisHost ? 'trusts' : 'does not trust'} this host`;
}

function draw({ host, fingerprint, hosts }: TrustReport): string[] {
  const others = hosts.length > 0 ? ['Other hosts:', ...hosts.map(hostLine)] : ['No other host has published a key.'];
  return [`This host, ${host}: ${fingerprint}`, ...others].map(visible);
}

/** As ssh does: it takes "yes", or the fingerprint pasted from the other host. */
async function askForFingerprint(cli: Cli, host: string, fingerprint: string): Promise<string> {
  assertTerminal(`Run \`needs trust\` on ${host}, and give what it prints as --fingerprint.`);
  cli.say(
    `The key of ${host} has the fingerprint ${fingerprint}.`,
    'Check that `needs trust` prints the same there. Whoever holds that key speaks for you on this host.',
  );
  const typed = await prompt('Trust it (yes/no/[fingerprint])? ');
  if (/^(n|no|)$/i.test(typed)) throw new Refused(`${host} was not trusted.`, 'Nothing was changed.');
  return /^yes$/i.test(typed) ? fingerprint : typed;
}

export const define: Define = (command, cli) => {
  example(command, 'needs trust', 'needs trust laptop --fingerprint SHA256:…')
    .argument(
      '[host]',
      'the host from which your rulings, answers and replies are to count here; without it, the keys are listed',
    )
    .option('--fingerprint <fingerprint>', 'what `needs trust` prints on that host')
    .option('--remove', 'stop trusting it')
    .action(async (host: string | undefined, { fingerprint, remove }: { fingerprint?: string; remove?: boolean }) => {
      const context = cli.context();
      if (host === undefined && (remove || fingerprint))
        throw new NeedsError('usage', 'The host is missing.', 'Name it: needs trust HOST.');
      if (host === undefined) return cli.report(listTrust(context), draw);
      if (remove) return cli.report(distrustHost(context, host), draw);
      const offered = fetchOfferedKey(context, host);
      const given = fingerprint ?? (await askForFingerprint(cli, host, offered.fingerprint));
      cli.report(pairWith(context, host, given), draw);
    });
};
