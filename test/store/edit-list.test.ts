import { expect, test } from 'vitest';
import { withItem, withoutItem } from '../../src/app/peers/edit-list';

test.each([
  ['', 'peers:\n  - /b\n'],
  ['# mine', '# mine\npeers:\n  - /b\n'],
  ['host:   desk # mine\n\n# end\n', 'host:   desk # mine\npeers:\n  - /b\n\n# end\n'],
  ['jump:\r\n    remote: x\r\n', 'jump:\r\n    remote: x\r\npeers:\r\n  - /b\r\n'],
  ['peers: # none yet\nhost: desk\n', 'peers: ["/b"] # none yet\nhost: desk\n'],
  ['peers: []\n', 'peers: ["/b"]\n'],
  ['peers: [/a, ] # both\n', 'peers: [/a, "/b", ] # both\n'],
  ['peers:\n- /a # disk\n# next\nhost: desk', 'peers:\n- /a # disk\n- /b\n# next\nhost: desk'],
  ['// mine\n{\n  "host": "desk"\n}\n', '// mine\n{"peers": ["/b"],\n  "host": "desk"\n}\n'],
])('an item is added to %j, and nothing else changes', (before, after) => {
  expect(withItem(before, 'peers', '/b')).toBe(after);
});

test.each([
  ['peers:\r\n  - /a\r\n  - /b\r\nhost: x\r\n', 1, 'peers:\r\n  - /a\r\nhost: x\r\n'],
  ['peers: # all\n- /a # disk\nhost: x\n', 0, 'peers: [] # all\n# disk\nhost: x\n'],
  ['peers: [/a, /b] # both\n', 0, 'peers: [/b] # both\n'],
  ['{"peers": ["/a", "/b"]}', 1, '{"peers": ["/a"]}'],
])('an item is taken out of %j, and its comments stay', (before, index, after) => {
  expect(withoutItem(before, 'peers', index)).toBe(after);
});
