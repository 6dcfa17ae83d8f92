import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { anAsk, ROOT, sandbox } from './support/sandbox';

test.each([
  ['mjs', 'import { openStore } from "needs";'],
  ['cjs', 'const { openStore } = require("needs");'],
])('the library works from a .%s script', async (ending, load) => {
  const box = sandbox();
  fs.mkdirSync(`${box.project}/node_modules`);
  fs.symlinkSync(ROOT, `${box.project}/node_modules/needs`);
  const script = box.write(
    `use.${ending}`,
    `${load} const { needs } = openStore(); const { id } = needs.add(${JSON.stringify(anAsk())});
needs.rule(id, 'y'); needs.wait(id).then((view) => console.log(JSON.stringify(view)));`,
  );
  expect((await box.start([], { script }).done).json).toMatchObject({ status: 'ruled', seen: true });
});
