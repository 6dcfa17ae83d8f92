import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findSecret, redact } from '../../../src/domain/text/secrets';

// Tokens are put together at run time, so that scanners do not flag this file.
const body = (length) => 'q7Rk2Mz9Lw4Tb8Nc'.repeat(8).slice(0, length);
const fake = (...parts) => parts.join('');
const edge = (word) => fake('-----', word, ' RSA PRIVATE', ' KEY-----');

const SECRETS = [
  ['an AWS access key', fake('AK', 'IA', body(16).toUpperCase())],
  ['a GitHub token', fake('gh', 'p_', body(36))],
  ['a GitHub token', fake('github', '_pat_', body(22), '_', body(59))],
  ['a GitLab token', fake('gl', 'pat-', body(20))],
  ['a Slack token', fake('xo', 'xb-', '1234567890-', body(24))],
  ['an sk- API key', fake('s', 'k-', body(48))],
  ['an sk- API key', fake('s', 'k-ant-api03-', body(80))],
  ['a Stripe key', fake('s', 'k_live_', body(24))],
  ['a Google key', fake('AI', 'za', body(35))],
  ['an npm token', fake('np', 'm_', body(36))],
  ['a JSON Web Token', fake('ey', 'J', body(20), '.ey', 'J', body(30), '.', body(43))],
  ['a private key', `${edge('BEGIN')}\n${body(64)}\n${edge('END')}`],
];

test.each(SECRETS)('finds and redacts %s', (what, secret) => {
  expect(findSecret(`first\n+const a = "${secret}";`)).toEqual({ what, line: 2 });
  expect(redact(`use ${secret} now`)).toBe('use [redacted] now');
});

test.each([
  ['a password in a URL', 'postgres://app:', 'h@nter2', '@db/main'],
  ['a password in a URL', 'redis://:', 'hunter2', '@cache'],
  ['an AWS secret key', 'aws_secret_access_key = ', body(40), ''],
])('finds %s and keeps what is around it', (what, before, secret, after) => {
  expect(findSecret(before + secret + after)?.what).toBe(what);
  expect(redact(before + secret + after)).toBe(`${before}[redacted]${after}`);
});

test.each([
  `sha256:${'9f86d081'.repeat(8)}`,
  `sha512-${body(86)}==`,
  fake('gh', 'p_', 'x'.repeat(36)),
  fake('AK', 'IAIOSFODNN7', 'EXAMPLE'),
  'sk-your-key-here-0123456789abcdefghij',
  `task-${body(30)} disk-${body(30)}`,
  'sk-learn-pipeline-for-internationalized-text',
  'postgres://app:<password>@db',
  'postgres://app:password@db',
  fake('postgres://app:$', '{DB_PASSWORD}@db'),
  'postgres://app:$DB_PASSWORD@db',
  'http://localhost:3000/@scope http://localhost:3000?to=a@b.test ssh://git@host:22/x',
  `${edge('BEGIN')}\n...\n${edge('END')}`,
  'API_TOKEN=$API_TOKEN',
  'The token: it expired. The bearer of news. max_tokens=100',
])('leaves %s alone', (text) => {
  expect(findSecret(text)).toBeUndefined();
  expect(redact(text)).toBe(text);
});

test.each([
  ['Authorization: Bearer abc', 'Authorization: Bearer [redacted]'],
  ['export APP_SECRET=abc def', 'export APP_SECRET=[redacted] def'],
  ['MY_TOKEN="two words" next', 'MY_TOKEN="[redacted]" next'],
  ['{"api_token": "a\\"b", "n": 1}', '{"api_token": "[redacted]", "n": 1}'],
  ["clientSecret: 'abc',", "clientSecret: '[redacted]',"],
  ['password: hunter2\nuser: a', 'password: [redacted]\nuser: a'],
])('redacts %s, though an ask may hold it', (text, redacted) => {
  expect(redact(text)).toBe(redacted);
  expect(findSecret(text)).toBeUndefined();
});

test('redacts a key that never ends to the end', () => {
  expect(redact(`key:\n${edge('BEGIN')}\n${body(64)}\nmore`)).toBe('key:\n[redacted]');
});

test('no secret outlives redaction, whatever is around it', () => {
  const check = fc.property(fc.string(), fc.constantFrom(...SECRETS), fc.string(), (before, [, secret], after) => {
    const text = `${before} ${secret} ${after}`;
    expect(findSecret(text)).toBeDefined();
    expect(redact(text).toLowerCase()).not.toContain(body(16).toLowerCase());
  });
  fc.assert(check, { seed: 1 });
});
