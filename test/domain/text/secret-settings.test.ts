import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findSecret, redact } from '../../../src/domain/text/secrets';

const RANDOM = ['q7Rk2Mz9', 'Lw4Tb8Nc', 'p3Vd'].join('');
const HEADER = ['-----BEGIN', 'RSA PRIVATE', 'KEY-----'].join(' ');

test.each([
  'DB_PASSWORD=%',
  'export JWT_SECRET="%"',
  'SECRET_KEY_BASE=% # rotated in May',
  'MAILGUN_KEY=%',
  'PGPASSWORD=% psql',
  '      - SMTP_PASS=%',
  '  password: %',
  '  "clientSecret": "%",',
  "api_key = '%'",
  'spring.datasource.password=%',
  '//registry.example.org/:_authToken=%',
  'const apiKey: string = "%";',
  '- name: DB_PASSWORD\n  value: %',
  '<password>%</password>',
  'ENV API_TOKEN %',
  'mysql --password %',
  "define('DB_PASSWORD', '%');",
  'Server=db;Password=%;Encrypt=true',
  'Authorization: Bearer %',
  'amqp://app:%@queue',
])('finds and redacts %s, in a line of any sign', (form) => {
  for (const sign of ['', '+', '-', ' ']) {
    const text = form.replace('%', RANDOM).replace(/^/gm, sign);
    expect(findSecret(`${text}\r\n`)).toBeDefined();
    expect(redact(text)).not.toContain(RANDOM);
  }
});

test.each([
  'DB_PASSWORD=Summer2031!',
  'DB_PASSWORD=correct-horse-battery-staple',
  'password: "Tr0ub4dor&3"',
  'postgres://app:app@db.acme.io',
  'postgres://app:S3cretPassw0rd@db',
])('finds the chosen password in %s', (text) => {
  expect(findSecret(text)).toBeDefined();
});

test('finds any 20 generated characters in an environment file', () => {
  const alphabet = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789'];
  const values = fc.noBias(fc.string({ unit: fc.constantFrom(...alphabet), minLength: 20, maxLength: 20 }));
  const check = fc.property(values, (value) => findSecret(`DB_PASSWORD=${value}`) !== undefined);
  fc.assert(check, { seed: 1, numRuns: 500 });
});

test.each([
  'DATABASE_URL: postgres://postgres:postgres@db:5432/app',
  'amqp://guest:guest@localhost mysql://shop:shop@db redis://:devpass@127.0.0.1',
  'POSTGRES_PASSWORD=postgres',
  'MINIO_ROOT_PASSWORD=minioadmin',
  'JWT_SECRET=dev-secret-not-for-production',
  'API_KEY=your-api-key-here',
  'DB_PASSWORD=\nDB_HOST=db01.internal',
  'DB_PASSWORD_FILE=/run/secrets/db1',
  'TLS_KEY=/etc/ssl/private/site2024.pem',
  'TOKEN_TTL_SECONDS=86400000',
  `STRIPE_PUBLIC_KEY=${RANDOM}`,
  `<li key="${RANDOM}">`,
  'const token = await getAccessToken2(user);',
  'password = bcrypt.hash(s1, 10)',
  'password: process.env.DB_PASSWORD_V2',
  '  password: user1Password,',
  'secretName: tls-cert-2031',
  'self._passphrase = passphrase',
  '"jsonwebtoken": "^9.0.2-beta.1"',
  `if (pem.startsWith('${HEADER}')) return parseTraditionalPrivateKey(pem);`,
])('lets %s pass', (text) => {
  expect(findSecret(text)).toBeUndefined();
});
