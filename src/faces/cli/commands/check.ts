import { type Checked, checkStore } from '../../../app/upkeep/check';
import { plural } from '../../../domain/text/words';
import type { Display } from '../../terminal/colours';
import { visible } from '../../terminal/text';
import { type Define, example } from '../define';
import { EXIT } from '../exit';

function draw({ checked, defects }: Checked, { colours }: Display): string[] {
  const lines = defects.flatMap(({ file, field, message, rule, mend }) => [
    `${colours.bold(visible(file))}: ${visible(`${field ? `${field}: ` : ''}${message}`)} ${colours.dim(`[${rule}]`)}`,
    colours.dim(`  Mend: ${visible(mend)}`),
  ]);
  const found = defects.length === 0 ? 'No defects' : plural(defects.length, 'defect');
  return [...lines, `${found} in the ${checked} records checked.`];
}

export const define: Define = (command, cli) => {
  example(command, 'needs check').action(() => {
    const result = checkStore(cli.context());
    if (result.defects.length > 0) cli.exitCode = EXIT.fault;
    cli.report(result, draw);
  });
};
