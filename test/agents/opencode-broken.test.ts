import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { HOME, machineFor, PROJECT, STORE } from './machine';
import { DIALOG, prepare, start } from './opencode-machine';

const LAUNCHER = `${HOME}/.local/libexec/needs/needs`;
const SCRIPT = "/opt/needs' home/bin/needs.js";

const FAULTS = {
  'no launcher': ({ root }) => fs.rmSync(root + LAUNCHER),
  'no needs': ({ root }) => fs.rmSync(root + SCRIPT),
  // Every Node that the launcher can find is too old.
  'no Node': (machine) => {
    const text = fs.readFileSync(machine.root + LAUNCHER, 'utf8');
    expect(text).toMatch(/\b20\b/);
    machine.write(LAUNCHER, text.replace(/\b20\b/g, '999'));
    machine.write(`${HOME}/.local/libexec/needs/found`, '');
  },
  'a crash': (machine) => machine.write(SCRIPT, "console.log('{'); console.error('Broken.'); process.exit(2);"),
  'a hang': (machine) => machine.write(SCRIPT, 'setInterval(() => {}, 1000);'),
};

describe.each([1, 2].flatMap((version) => Object.keys(FAULTS).map((fault) => [version, fault])))(
  'OpenCode %i with %s',
  (version, fault) => {
    const machine = machineFor(() => prepare(machine, version));

    test('takes a prompt, shows its dialog, runs the command and quits', async () => {
      FAULTS[fault](machine);
      await start(machine, '; echo Has quit');
      await machine.prompt('please-escalate');
      await machine.choose(DIALOG, 'Enter');
      await machine.until(async () => (await machine.call('heard')).length === 2, 'the result of the command');
      expect(fs.existsSync(`${machine.root}${PROJECT}/made`)).toBe(true);
      await machine.keys('C-d');
      await machine.see(/Has quit/);
      expect(fs.existsSync(`${machine.root}${STORE}/sessions`)).toBe(false);
    });
  },
);
