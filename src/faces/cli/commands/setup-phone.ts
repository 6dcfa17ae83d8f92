// `needs setup phone`: it asks about the address, sets up, sends a test and shows what the phone has to scan.
import { renderUnicodeCompact } from 'uqr';
import { isTerminal, STDERR, STDIN } from '../../../app/io/streams';
import { testNotices } from '../../../app/notices/send';
import { offeredAddress, phoneLinks } from '../../../app/setup/phone';
import { type SetupReport, setUp } from '../../../app/setup/setup';
import type { SetupOptions } from '../../../app/setup/target';
import { openContext } from '../../../app/startup/open-context';
import { visible } from '../../../domain/text/visible';
import { prose, sections } from '../../terminal/layout';
import { agrees, type Cli, EXIT, prompt } from '../cli';

type Choices = SetupOptions & { yes?: boolean };

function mayAsk(cli: Cli, { yes }: Choices): boolean {
  return !yes && !cli.json && isTerminal(STDIN) && isTerminal(STDERR);
}

/** Without a yes, the page stays on loopback. */
async function chosenHost(cli: Cli, choices: Choices): Promise<string | undefined> {
  const offer = choices.host === undefined && offeredAddress(cli.contextOptions());
  if (!offer) return choices.host;
  if (!mayAsk(cli, choices)) return choices.yes ? offer.address : undefined;
  cli.say(`This machine has the private address ${offer.address}, on ${offer.on}.`);
  if (!offer.isTunnel) cli.say('The page is plain HTTP, so say yes only if you trust all who are on that network.');
  return (await agrees('Serve the page there, for your phone')) ? offer.address : undefined;
}

function scanned(link: string): string[] {
  return [visible(link), ...renderUnicodeCompact(link, { border: 2 }).split('\n')];
}

export async function setUpWithPhone(
  cli: Cli,
  choices: Choices,
  changeLines: (report: SetupReport) => string[],
): Promise<void> {
  const report = setUp(cli.contextOptions(), 'phone', { ...choices, host: await chosenHost(cli, choices) });
  const context = openContext(cli.contextOptions());
  const { topic, page } = phoneLinks(context);
  const words = (text: string): string[] => prose(text, cli.display().width);
  if (!cli.json)
    cli.print(
      sections(
        changeLines(report).map(visible),
        [
          ...words('Subscribe to this topic in the ntfy app. Whoever knows it can read your notices.'),
          ...scanned(topic),
        ],
        page ? [...words('Open this link on the phone. Whoever has it can rule as you.'), ...scanned(page)] : [],
        [''],
      ),
    );
  if (mayAsk(cli, choices)) await prompt('Press Enter once you have subscribed, and a test is sent. ');
  const tests = await testNotices(context, 'ntfy');
  if (tests.some(({ status }) => status === 'broken')) process.exitCode = EXIT.fault;
  const said = [...tests.map(({ message, mend }) => `${message} ${mend}`.trim()), ...report.notes];
  cli.report({ ...report, topic, page, tests }, () => said.flatMap(words));
}
