import * as z from 'zod/mini';
import { applicationSchema } from '../schemas/application';
import { lineSchema, popSchema } from '../schemas/board';
import { configSchema } from '../schemas/config';
import { dialogSchema, presenceSchema } from '../schemas/dialog';
import { STORED_WORDS } from '../schemas/fields';
import { hostSchema, overrideSchema } from '../schemas/fleet';
import { lookSchema } from '../schemas/look';
import { machineSchema } from '../schemas/machine';
import { askSchema, needSchema } from '../schemas/need';
import { pictureSchema } from '../schemas/picture';
import { replySchema } from '../schemas/reply';
import { reviewSchema } from '../schemas/review';
import { ruleSchema, tallySchema } from '../schemas/rule';
import { rulingSchema } from '../schemas/ruling';
import { seenSchema } from '../schemas/seen';
import { sessionSchema } from '../schemas/session';
import { snoozeSchema } from '../schemas/snooze';
import { storeSchema } from '../schemas/store';
import { subStateSetSchema } from '../schemas/substates';
import { hostKeySchema, signedSchema } from '../schemas/trust';
import { mappingIn } from '../src/domain/shape/values';

/** Each line becomes schemas/NAME.schema.json. */
const SHAPES: [name: string, shape: z.ZodMiniType, title: string][] = [
  ['need', needSchema, 'A need: needs/<id>.yaml in a store'],
  ['ask', askSchema, 'An ask: the input of needs add --from'],
  ['ruling', rulingSchema, 'A ruling: rulings/<id>.yaml in a store'],
  ['picture', pictureSchema, 'A picture that needs show: pictures/<hash>.json in a store'],
  ['application', applicationSchema, "What became of a need's diff: applied/<name>.json in a store"],
  ['config', configSchema, 'The settings of one machine: config.yaml'],
  ['store', storeSchema, 'The format of a store: store.json'],
  ['substates', subStateSetSchema, 'The set of sub-states: substates.json in a store'],
  ['line', lineSchema, 'A line of a board: board/<board>/<name>.yaml in a store'],
  ['pop', popSchema, 'Who took an entry of a board line: pops/<name>.json in a store'],
  ['machine', machineSchema, 'The name that one machine goes by: machines/<id>.json in a store'],
  ['session', sessionSchema, "An agent's session: sessions/<name>.json in a store"],
  ['dialog', dialogSchema, "What a client's dialog asks: dialogs/<id>.json in a store"],
  ['reply', replySchema, 'What the person said to a session: replies/<id>.json in a store'],
  ['snooze', snoozeSchema, 'A waiting session that the person has put off: snoozes/<name>.json in a store'],
  ['presence', presenceSchema, 'Whether the person is away: presence/person.json in a store'],
  ['seen', seenSchema, 'The defaults that the person has looked at: seen/<name>.json in a store'],
  ['look', lookSchema, 'The turns and failures that the person has seen: looks/<name>.json in a store'],
  ['rule', ruleSchema, 'A standing rule: rules/<id>.json in a store'],
  ['tally', tallySchema, 'How often the rules have answered on one host: tallies/<name>.json in a store'],
  ['review', reviewSchema, "A session's changes, sealed for the host that asked: reviews/<name>.json in a store"],
  ['key', hostKeySchema, "A host's public key: keys/<name>.json in a store"],
  ['signed', signedSchema, 'An answer or a reply for another host: signed/<id>.json in a store'],
  ['host', hostSchema, 'The health that a host last published: hosts/<name>.json in a store'],
  ['mark', overrideSchema, 'A stopped workspace or a dismissal: marks/<name>.json in a store'],
];

/** zod names formats of its own, which a strict validator refuses. The pattern beside each says the same. */
function override({
  zodSchema,
  jsonSchema,
}: {
  zodSchema: z.core.$ZodType;
  jsonSchema: z.core.JSONSchema.BaseSchema;
}): void {
  delete jsonSchema.format;
  // A writer keeps to the words of this release, though we read others.
  const words = STORED_WORDS.get(zodSchema);
  if (words) jsonSchema.enum = [...words];
}

/** In a need that was written by hand an option's key may be a bare number, which we read as text. */
function allowNumberedKeys({ properties = {} }: z.core.JSONSchema.BaseSchema): void {
  const option = mappingIn(mappingIn(mappingIn(properties.options).items).properties);
  const orNumber = (text: unknown): z.core.JSONSchema.BaseSchema => ({ anyOf: [mappingIn(text), { type: 'integer' }] });
  option.key = orNumber(option.key);
  for (const field of ['recommendation', 'default']) properties[field] = orNumber(properties[field]);
}

/** The text of each file, by name. They describe input, so a key that has a default is optional. */
export function jsonSchemas(): Record<string, string> {
  return Object.fromEntries(
    SHAPES.map(([name, shape, title]) => {
      const schema = { title, ...z.toJSONSchema(shape, { io: 'input', target: 'draft-7', override }) };
      if (name === 'need') allowNumberedKeys(schema);
      return [`${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`];
    }),
  );
}
