import { execFileSync, spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeYaml } from '../../src/store/codec/records';
import { awkwardRecord } from '../support/awkward-text';

const READ_EACH =
  'import json, sys, yaml; json.dump([yaml.safe_load(text) for text in json.load(sys.stdin)], sys.stdout)';

test('PyYAML, a YAML 1.1 reader, reads back exactly what we write', () => {
  const python = ['/usr/bin/python3', 'python3'].find((path) => spawnSync(path, ['-c', 'import yaml']).status === 0);
  expect(python, 'Python with PyYAML must be installed').toBeDefined();
  const records = fc.sample(awkwardRecord, { seed: 11, numRuns: 2000 });
  const input = JSON.stringify(records.map(writeYaml));
  expect(JSON.parse(execFileSync(python, ['-X', 'utf8', '-c', READ_EACH], { input, encoding: 'utf8' }))).toEqual(
    records,
  );
});
