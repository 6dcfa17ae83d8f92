import { SERVE_PORT } from '../../../../schemas/config';
import { linkInBackground } from '../../../app/link/in-background';
import { handOutTokens } from '../../../app/serve/access';
import { NeedsError } from '../../../domain/errors';
import { withAgentNotice } from '../../../domain/rulings/authority';
import type { Cli } from '../cli';
import { type Define, example, wholeNumber } from '../define';

const MOST_PORT = 65_535;

interface Flags {
  port: number;
  host: string;
  rotate?: boolean;
}

function qrCode(text: string): string[] {
  const { renderUnicodeCompact } = require('uqr') as typeof import('uqr');
  return renderUnicodeCompact(text, { border: 2 }).split('\n');
}

async function serve(cli: Cli, { host, port, rotate = false }: Flags): Promise<void> {
  // An unset shell variable must not open the server to every network.
  if (host.trim() === '') throw new NeedsError('usage', '--host is empty.', 'Name an address, or leave the flag out.');
  if (port > MOST_PORT)
    throw new NeedsError('usage', `--port is over ${MOST_PORT}.`, 'Pick a lower one, or 0 for any.');
  const context = cli.context({ quiet: true });
  const tokens = handOutTokens(context, rotate);
  // Before listening, which may fail. A server that is running takes the new tokens at once.
  if (rotate) cli.say('Both tokens are replaced: no earlier link works any more.');
  const { listen } = require('../../web/listen') as typeof import('../../web/listen');
  const { origin, isLoopback, isServedAlready } = await listen(
    cli.contextOptions({ quiet: true }),
    context,
    host,
    port,
  );
  // After the "#", which a browser sends to no server and no log.
  const linkAt = (base: string): string => `${base.replace(/\/$/, '')}/#token=${tokens.token ?? tokens.readToken}`;
  const { url: proxy } = context.config.serve;
  const forPhone = proxy ? linkAt(proxy) : isLoopback ? undefined : linkAt(origin);
  if (isServedAlready && !rotate) {
    const hint = `Its link is ${forPhone ?? linkAt(origin)} . For a second server, pick another port with --port.`;
    throw new NeedsError('fault', `Cannot listen on ${origin}: the port is in use by a running \`needs serve\`.`, hint);
  }
  if (!isServedAlready) linkInBackground(cli.contextOptions());
  cli.report({ url: linkAt(origin), ...tokens }, () => [
    linkAt(origin),
    ...(proxy ? [linkAt(proxy)] : []),
    ...(forPhone ? qrCode(forPhone) : []),
  ]);
  cli.say(
    tokens.token
      ? `Whoever has this link can rule as you. ${isServedAlready ? 'It is for the server that is running already.' : 'Ctrl-C stops the server.'}`
      : withAgentNotice('An agent started this, so the link is read-only.', context.caller),
  );
  if (forPhone)
    cli.say("On a phone, use the page. Phone assistants call from their makers' clouds, and cannot reach /mcp.");
  else
    cli.say(
      `It opens on this machine only. For a phone, forward port ${new URL(origin).port} over ssh, or give --host an address on a private network.`,
    );
  if (!isLoopback) cli.say('This is plain HTTP beyond loopback: use it only on a private network.');
}

export const define: Define = (command, cli) => {
  example(command, 'needs serve', 'needs serve --port 0 --json')
    .option('--port <port>', 'the port; 0 picks a free one', wholeNumber('--port'), SERVE_PORT)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--rotate', 'replace both tokens first, which ends every link given out before')
    .action((flags: Flags) => serve(cli, flags));
};
