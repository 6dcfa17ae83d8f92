import * as z from 'zod/mini';
import { askSchema, KINDS } from '../../../schemas/need';
import { described, optionalText } from './tool';

/** Clients drop a call after 60 s. */
export const MOST_WAIT_SECONDS = 45;

const askFields = askSchema.def.getter().shape;
const id = described(z.string(), "The need's id, or any unique prefix or suffix of it.");
export const byId = z.strictObject({ id });

export const extras = z.object({
  diff: optionalText('A unified diff of a change that is not yet made. It may hold several files.'),
  tz: optionalText('The zone of a wall-clock decideBy, such as Asia/Tokyo.'),
  dryRun: described(z.optional(z.boolean()), 'Check the ask, and write nothing.'),
});

export const addInput = z.strictObject({
  kind: described(
    z.enum(KINDS),
    'The evidence may raise it. edit and schema bring files; every other kind brings evidence.note.',
  ),
  title: described(z.string(), 'The question, in one line of at most 80 characters.'),
  why: described(z.string(), 'Why it matters, in 1 to 3 sentences.'),
  options: described(
    askFields.options,
    'At least two, each with a short key, a label and its consequence; a credential need may have none.',
  ),
  recommendation: optionalText('The key of the option that you would take. Only a credential need may leave it out.'),
  evidence: described(
    askFields.evidence,
    'files: each {path, old, new} for one exact replacement, {path, content} or {path, diff}; ask before you edit, and name only files of the project. ' +
      'note: what you tried, the amount with its currency, the blast radius, the step for the person, the limit hit, or the rule in the way.',
  ),
  level: described(
    askFields.level,
    'optional needs a default and decideBy, and must be reversible and not of high impact.',
  ),
  default: optionalText('The key of the option to go on with if nobody rules by decideBy.'),
  decideBy: optionalText('90m, 2h, 1d, an ISO time, or "tomorrow 09:00".'),
  applyOn: optionalText('The key of the option that the diff belongs to, where that is not the recommendation.'),
  attach: described(askFields.attach, 'The paths of up to 4 PNG, JPEG or WebP pictures in the project, of 2 MiB each.'),
  links: described(askFields.links, 'http or https addresses that the person can open.'),
  key: optionalText('Your name for the ask. Adding under it again, on this host, amends the need while it is open.'),
  ...extras.shape,
});

export const amendInput = z.extend(z.partial(addInput), { id });

export const ruleInput = z.strictObject({
  id,
  key: optionalText('The key of the option.'),
  note: optionalText('A word for the asker; without a key, the whole answer.'),
  change: described(z.optional(z.boolean()), 'Replace a different ruling.'),
  digest: optionalText('The digest of the ask that you read. The ruling is refused if the ask has changed.'),
});

export const waitInput = z.strictObject({
  id,
  timeoutSeconds: described(z.optional(z.number()), `How long to wait; at most, and by default, ${MOST_WAIT_SECONDS}.`),
  comments: described(z.optional(z.boolean()), 'Also return when the person asks back, with the outcome "commented".'),
});

export const commentInput = z.strictObject({ id, text: described(z.string(), 'Your reply to the person.') });

export const statusInput = z.strictObject({ project: z.optional(z.string()) });
