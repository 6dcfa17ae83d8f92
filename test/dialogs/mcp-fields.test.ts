import { expect, test } from 'vitest';
import { elicitationResult, readElicitation } from '../../src/clients/common/elicitation';
import { checkedAnswer } from '../../src/domain/dialogs/answer';
import { fieldWords } from '../../src/domain/words/dialogs';

const read = (requestedSchema) => readElicitation('s', { message: 'm', requestedSchema }, '/');
const formOf = (field, name = 'x') => read({ type: 'object', properties: { [name]: field } });

function sent(field, pick) {
  const { content } = formOf(field);
  // The waiting hook checks an answer a second time.
  return elicitationResult(content, checkedAnswer(content, checkedAnswer(content, { picks: [pick] }))).content;
}

const text = (more) => ({ type: 'string', ...more });
const several = (more) => ({ type: 'array', items: { enum: ['a', 'b', 'a, b'] }, ...more });
const titled = (...pairs) => text({ oneOf: pairs.map(([value, title]) => ({ const: value, title })) });

test.each([
  [text(), '007', '007'],
  [text(), 'a, b', 'a, b'],
  [text({ maxLength: 1 }), '😀', '😀'],
  [text({ pattern: '^\\p{Lu}' }), 'Émile', 'Émile'],
  [text({ format: 'date' }), '2028-02-29', '2028-02-29'],
  [text({ format: 'date-time' }), '2027-01-31T09:30:00+01:00', '2027-01-31T09:30:00+01:00'],
  [text({ format: 'uri' }), 'urn:isbn:1', 'urn:isbn:1'],
  [{ type: 'number', minimum: -2 }, '-1.50', -1.5],
  [{ type: 'integer', default: 5 }, '0', 0],
  [{ type: 'integer' }, '9007199254740991', 9007199254740991],
  [{ type: 'integer', enum: [1, 2] }, '2', 2],
  [{ type: 'boolean', default: true }, 'no', false],
  [{ type: 'boolean' }, 'true', true],
  [text({ enum: ['r', 'g'], enumNames: ['Red', 'Green'] }), 'green', 'g'],
  [text({ enum: ['', 'x'] }), '""', ''],
  [titled(['r', 'Red']), 'r', 'r'],
  [titled(['a', 'b'], ['b', 'a']), 'a', 'b'],
  [titled(['1', 'Same'], ['2', 'Same']), 'Same (2)', '2'],
  [several(), 'b', ['b']],
  [several(), ['a', 'b'], ['a', 'b']],
  [several(), ['a, b'], ['a, b']],
  [{ type: 'array', items: { anyOf: titled(['r', 'Red'], ['g', 'Green']).oneOf } }, 'Red, Green', ['r', 'g']],
])('%j takes %j as %j', (field, pick, value) => {
  expect(sent(field, pick)).toEqual({ x: value });
});

test.each([text({ default: 'a' }), { type: 'boolean', default: true }, several({ default: ['a'] })])(
  'the default of %j is not sent for a field that is left out',
  (field) => expect(sent(field, '')).toEqual({}),
);

test.each([
  [text({ minLength: 2 }), 'a', 'at least 2 characters'],
  [text({ maxLength: 1 }), 'ab', 'at most 1 character'],
  [text({ pattern: '^a' }), 'ba', 'a match for ^a'],
  [text({ pattern: '^(a+)+$' }), `${'a'.repeat(60)}!`, 'a match for'],
  [text({ format: 'email' }), 'me@', 'an email address'],
  [text({ format: 'uri' }), 'example.com', 'an address'],
  [text({ format: 'date' }), '2027-02-29', 'a date'],
  [text({ format: 'date-time' }), '2027-01-31T09:30Z', 'a time'],
  [{ type: 'number' }, '0x10', 'a number'],
  [{ type: 'number' }, '1,5', 'a number'],
  [{ type: 'number' }, 'Infinity', 'a number'],
  [{ type: 'number' }, '9007199254740993', 'a number'],
  [{ type: 'integer' }, '1.5', 'a whole number'],
  [{ type: 'number', minimum: 0 }, '-1', 'at least 0'],
  [{ type: 'number', maximum: 0 }, '1', 'at most 0'],
  [{ type: 'number', exclusiveMinimum: 0 }, '0', 'over 0'],
  [{ type: 'number', exclusiveMaximum: 1 }, '1', 'under 1'],
  [several({ minItems: 2 }), 'a', 'at least 2 choices'],
  [several({ maxItems: 1 }), ['a', 'b'], 'at most 1 choice'],
])('%j refuses %j, by a rule that is shown', (field, pick, rule) => {
  expect(() => sent(field, pick)).toThrow(`"x" takes ${rule}`);
  expect(fieldWords(formOf(field).content.questions[0]).join()).toContain(rule);
});

test.each([{ type: 'boolean' }, text({ enum: ['a'] }), several()])('%j takes no free text', (field) => {
  expect(() => sent(field, 'maybe')).toThrow('takes no free text');
});

test.each([
  { type: 'object', properties: {} },
  { type: ['string', 'null'] },
  { type: 'array', items: { type: 'string' } },
  { type: 'number', multipleOf: 2 },
  text({ format: 'ipv4' }),
  text({ pattern: '(' }),
  text({ enum: [] }),
  text({ enum: ['a'], oneOf: [{ const: 'b' }] }),
  { $ref: '#/$defs/x' },
  true,
])('a form with the field %j is shown as JSON, and cannot be answered', (field) => {
  const { content, whyNot } = formOf(field);
  expect(whyNot).toContain('its field "x"');
  expect(JSON.parse(content.details[0].value).properties.x).toEqual(field);
});

test('so is a form with rules across fields, a required field that is missing, or a secret', () => {
  expect(read({ properties: {}, allOf: [] }).whyNot).toContain('cannot check');
  expect(read(undefined).whyNot).toContain('cannot check');
  expect(read({ properties: {}, required: ['toString'] }).whyNot).toContain('requires "toString"');
  for (const name of ['dbPassword', 'passwordConfirm', 'password_for_db', 'GitHub token (classic)', 'otp', 'api_key'])
    expect(formOf(text(), name).whyNot, name).toContain('asks for a secret');
  expect(formOf({ type: 'integer', title: 'Your PIN' }).whyNot).toContain('asks for a secret');
  expect(formOf({ type: 'integer' }, 'max_tokens').whyNot).toBeUndefined();
  expect(JSON.stringify(formOf({ type: 'string', default: 'hunter2' }, 'password'))).not.toContain('hunter2');
  expect(formOf({ type: 'boolean' }, 'resetPassword').whyNot).toBeUndefined();
});
