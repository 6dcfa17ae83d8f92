import type { Context } from '../../../app/context/context';
import type { NeedRef } from '../../../app/needs/find';
import { waitForNeed } from '../../../app/needs/wait';
import type { Cli } from '../cli';
import { type Define, example, ID_HELP, timeoutOf } from '../define';
import { EXIT } from '../exit';
import { reportOutcome } from '../tell';

export async function waitAndReport(cli: Cli, context: Context, need: NeedRef, timeoutMs?: number): Promise<void> {
  const { status } = await waitForNeed(context, need, {
    timeoutMs,
    tell: (view, text) => reportOutcome(cli, view, text),
  });
  if (status === 'withdrawn') cli.exitCode = EXIT.withdrawn;
}

export const define: Define = (command, cli) => {
  example(command, 'needs wait 3fa2 --timeout 90s')
    .argument('<id>', ID_HELP)
    .option('--timeout <duration>', 'give up after this long, with exit status 5 (default: never)', timeoutOf)
    .action((id: string, { timeout }: { timeout?: number }) => waitAndReport(cli, cli.context(), id, timeout));
};
