import fc from 'fast-check';

const PIECES = [
  ...['no', 'Yes', 'y', 'null', '~', 'true', '1:2', '0012', '1e10', '0x1F', '1_000', '.inf', '2027-01-05', '<<', '='],
  ...[
    '2027-01-05T09:00:00Z',
    '---',
    '...',
    '- ',
    ': ',
    ' #',
    '#',
    '|',
    '>',
    '"',
    "'",
    '\\',
    '%',
    '@@',
    '&a',
    '*a',
    '!',
    '?',
  ],
  ...[
    '\n',
    '\n',
    '\n',
    '\n ',
    ' \n',
    '\r',
    '\r\n',
    '\t',
    ' ',
    ' ',
    '+line',
    '-line',
    'word',
    'word',
    '/a/b',
    ',',
    '{',
    '[',
  ],
  ...[
    '\0',
    '\x1b',
    '\x7f',
    '\x85',
    '\xa0',
    '\u2028',
    '\u2029',
    '\u202e',
    '\ufeff',
    '\uffff',
    '\u3000',
    '日本語',
    '👩‍💻',
  ],
];

/** Text made of all that YAML writers and readers are known to trip on, or of any characters at all. */
export const awkwardText = fc.oneof(
  { weight: 4, arbitrary: fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join('')) },
  { weight: 1, arbitrary: fc.string({ unit: 'binary' }) },
  { weight: 1, arbitrary: fc.lorem({ maxCount: 30 }) },
);

export const awkwardRecord = fc.record(
  {
    text: awkwardText,
    count: fc.nat(),
    flag: fc.boolean(),
    files: fc.array(fc.record({ diff: awkwardText, path: awkwardText }), { maxLength: 2 }),
    words: fc.array(awkwardText, { maxLength: 2 }),
    keyed: fc.dictionary(awkwardText, fc.nat(), { maxKeys: 1, noNullPrototype: true }),
  },
  { requiredKeys: ['text'], noNullPrototype: true },
);
