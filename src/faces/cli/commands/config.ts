import { type Settings, settingsInForce } from '../../../app/startup/settings';
import type { Display } from '../../terminal/colours';
import { headedTable, type TableColumn } from '../../terminal/table';
import { visible } from '../../terminal/text';
import { type Define, example } from '../define';

type Row = [name: string, setting: Settings['settings'][string]];

function draw({ file, fileExists, caller, agentBecause, settings }: Settings, { colours }: Display): string[] {
  const columns: TableColumn<Row>[] = [
    { heading: 'SETTING', text: ([name]) => name, paint: colours.cyan },
    { heading: 'FROM', text: ([, { source }]) => source, paint: colours.dim },
    { heading: 'VALUE', text: ([, { value }]) => visible(typeof value === 'string' ? value : JSON.stringify(value)) },
  ];
  const lines = headedTable(columns, Object.entries(settings), { colours, width: Number.POSITIVE_INFINITY });
  const who =
    caller.role === 'person' ? 'the person' : `an agent, session ${caller.sessionId || 'unknown'}, as ${agentBecause}`;
  const head = [`Config: ${file}${fileExists ? '' : ' (not there, so the defaults hold)'}`, `Caller: ${who}`];
  return [...head.map(visible), '', ...lines];
}

export const define: Define = (command, cli) => {
  example(command, 'needs config').action(() => cli.report(settingsInForce(cli.contextOptions()), draw));
};
