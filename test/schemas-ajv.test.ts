import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { filesIn, ROOT } from './support/sandbox';

const SCHEMA_OF = {
  ...{ needs: 'need', rulings: 'ruling', applied: 'application', board: 'line', sessions: 'session' },
  ...{ hosts: 'host', marks: 'mark', 'store.json': 'store', 'substates.json': 'substates' },
};

function compiled(file) {
  const refuse = (message) => expect.fail(message);
  const ajv = new Ajv({ logger: { log: refuse, warn: refuse, error: refuse } });
  return ajv.compile(JSON.parse(readFileSync(join(ROOT, 'schemas', file), 'utf8')));
}

test.each(readdirSync(join(ROOT, 'schemas')).filter((file) => file.endsWith('.json')))(
  '%s compiles in ajv as it comes, and refuses what is no record',
  (file) => expect(compiled(file)(7)).toBe(false),
);

test.each(['records', 'test/release/ce294c5/store'])('%s validates', (store) => {
  const records = Object.keys(filesIn(join(ROOT, store))).filter((file) => SCHEMA_OF[file.split('/')[0]]);
  expect(records.length).toBeGreaterThan(10);
  for (const file of records) {
    const validate = compiled(`${SCHEMA_OF[file.split('/')[0]]}.schema.json`);
    validate(parse(readFileSync(join(ROOT, store, file), 'utf8')));
    expect(validate.errors, file).toBeNull();
  }
});
