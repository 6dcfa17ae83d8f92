import type { Context } from '../../../app/context/context';
import type { NeedRef } from '../../../app/needs/find';
import { waitForNeed } from '../../../app/needs/wait';
import { isReplyId } from '../../../domain/sessions/replies';
import { visibleLines } from '../../terminal/text';
import { type Cli, EXIT, reportOutcome } from '../cli';
import { type Define, example, ID_HELP, timeoutOf } from '../define';

export async function waitAndReport(
  cli: Cli,
  context: Context,
  need: NeedRef,
  timeoutMs?: number,
  comments?: boolean,
): Promise<void> {
  const { status } = await waitForNeed(context, need, {
    timeoutMs,
    comments,
    tell: (view, text) => reportOutcome(cli, view, text),
  });
  if (status === 'withdrawn') cli.exitCode = EXIT.withdrawn;
  if (status === 'open') cli.exitCode = EXIT.commented;
}

function printReply(cli: Cli, id: string): void {
  const { describeReply, readProvenReply } =
    require('../../../app/outbox/replies') as typeof import('../../../app/outbox/replies');
  cli.report(readProvenReply(cli.context(), id), (reply) => visibleLines(describeReply(reply)));
}

export const defineWait: Define = (command, cli) => {
  example(command, 'needs wait 3fa2 --timeout 90s')
    .argument('<id>', ID_HELP)
    .option('--timeout <duration>', 'give up after this long, with exit status 5 (default: never)', timeoutOf)
    .option('--comments', 'also return when the person asks back, with exit status 7')
    .action((id: string, { timeout, comments }: { timeout?: number; comments?: boolean }) =>
      isReplyId(id) ? printReply(cli, id) : waitAndReport(cli, cli.context(), id, timeout, comments),
    );
};
