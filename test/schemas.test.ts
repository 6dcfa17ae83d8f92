import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonSchemas } from '../scripts/json-schemas';
import { ROOT } from './support/sandbox';

test('the JSON Schema files are those that the zod shapes give', () => {
  const folder = join(ROOT, 'schemas');
  const names = readdirSync(folder).filter((name) => name.endsWith('.json'));
  const onDisk = Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
  expect(onDisk, 'out of date: run `npm run schemas`').toEqual(jsonSchemas());
});
