import type { NeedRef } from '../../../app/needs/find';
import { type WaitForRuling, waitForNeed } from '../../../app/needs/wait';
import { isReplyId } from '../../../domain/sessions/replies';
import { visibleLines } from '../../../domain/text/visible';
import { aboutNeed, type Cli, type Define, EXIT, reportOutcome, timeoutOf } from '../cli';

export async function waitAndReport(cli: Cli, need: NeedRef, options: WaitForRuling): Promise<void> {
  const tell: WaitForRuling['tell'] = (view, text) => reportOutcome(cli, view, text);
  const { status } = await waitForNeed(cli.context(), need, { ...options, tell });
  if (status === 'withdrawn') process.exitCode = EXIT.withdrawn;
  if (status === 'open') process.exitCode = EXIT.commented;
}

function printReply(cli: Cli, id: string): void {
  const { describeReply, readProvenReply } =
    require('../../../app/outbox/replies') as typeof import('../../../app/outbox/replies');
  cli.report(readProvenReply(cli.context(), id), (reply) => visibleLines(describeReply(reply)));
}

export const defineWait: Define = (command, cli) => {
  aboutNeed(command, 'needs wait 3fa2 --timeout 90s')
    .option('--timeout <duration>', 'give up after this long, with exit status 5 (default: never)', timeoutOf)
    .option('--comments', 'also return when the person asks back, with exit status 7')
    .action((id: string, { timeout, comments }: { timeout?: number; comments?: boolean }) =>
      isReplyId(id) ? printReply(cli, id) : waitAndReport(cli, id, { timeoutMs: timeout, comments }),
    );
};
