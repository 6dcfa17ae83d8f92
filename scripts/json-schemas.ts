import * as z from 'zod/mini';
import { configSchema } from '../schemas/config';
import { askSchema, needSchema } from '../schemas/need';
import { rulingSchema } from '../schemas/ruling';
import { storeSchema } from '../schemas/store';

/** Each line becomes schemas/NAME.schema.json. */
const SHAPES: [name: string, shape: z.ZodMiniType, title: string][] = [
  ['need', needSchema, 'A need: needs/<id>.yaml in a store'],
  ['ask', askSchema, 'An ask: the input of needs add --from'],
  ['ruling', rulingSchema, 'A ruling: rulings/<id>.yaml in a store'],
  ['config', configSchema, 'The settings of one machine: config.yaml'],
  ['store', storeSchema, 'The format of a store: store.json'],
];

/** The text of each file, by name. They describe input, so a key that has a default is optional. */
export function jsonSchemas(): Record<string, string> {
  return Object.fromEntries(
    SHAPES.map(([name, shape, title]) => {
      const schema = { title, ...z.toJSONSchema(shape, { io: 'input', target: 'draft-7' }) };
      return [`${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`];
    }),
  );
}
