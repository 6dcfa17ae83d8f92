// Calls every method of the built library, and prints its exports, its members and what each call gave. The library
// refuses an option that it does not know, so each one passed here is promised.
const library = require('node:module').createRequire(`${process.argv[3]}/package.json`)('needs');

const store = library.openStore();
const groups = { needs: store.needs, substates: store.substates, 'board()': store.board('main', { as: 'flow' }) };
const { needs, substates, 'board()': board } = groups;
const { signal } = new AbortController();
const edit = JSON.parse(process.argv[2]);

function thrownBy(call) {
  try {
    call();
  } catch (error) {
    return { ...error, message: error.message, ...(error instanceof library.Refused && { 'instanceof Refused': 1 }) };
  }
}

async function main() {
  const results = { 'status()': store.status(), 'needs.defaults()': needs.defaults() };
  results['needs.add()'] = needs.add(edit, { tz: 'Asia/Tokyo', dryRun: false, diff: undefined });
  const { id, digest } = results['needs.add()'];
  const stop = board.watch((movement) => {
    results['board().watch()'] = { ...results['board().watch()'], ...movement };
  });
  Object.assign(results, {
    'needs.hold()': needs.hold(id, { note: 'Later.', digest }),
    'needs.rule()': needs.rule(id, { key: 'y', note: 'Go on.', done: false, change: true, digest }),
    'needs.wait()': await needs.wait(id, { timeoutMs: 0, signal }),
    'needs.ack()': needs.ack(id),
    'needs.apply()': needs.apply(id),
    'needs.show()': needs.show(id),
    'needs.withdraw()': needs.withdraw('2c5e'),
    'needs.list()': needs.list({ all: true }),
    'substates.clear()': substates.clear({ ifRevision: 2 }),
    'substates.set()': substates.set('preset'),
    'substates.add()': substates.add({ name: 'Read', description: 'A plan to read' }),
    'substates.edit()': substates.edit('read', { kinds: ['edit'] }),
    'substates.order()': substates.order(['read']),
    'substates.remove()': substates.remove('read'),
    'substates.show()': substates.show(),
    'board().put()': board.put('a', 'b', { about: 'c', whose: 'flow' }),
    'board().push()': board.push('a', 'd'),
    'board().moves()': board.moves('a', 'z'),
    'board().held()': board.held('z'),
    'board().items()': board.items(),
    'a refusal': thrownBy(() => needs.add({ ...edit, evidence: {} })),
  });
  stop();
  needs.list({ mine: true, unseen: true, kind: 'edit', level: 'blocking', host: 'desk', search: 'pool' });
  results['board()'] = {
    get: board.get('nothing', 'fallback'),
    pop: await board.pop('z', { wait: true, timeoutMs: 0, signal }),
    drop: board.drop('z'),
  };
  const members = { exports: Object.keys(library), 'openStore()': Object.keys(store) };
  const later = store.dialogs && { dialogs: store.dialogs, replies: store.replies };
  for (const [name, group] of Object.entries({ ...groups, ...later }))
    members[`openStore().${name}`] = Object.keys(group);
  console.log(JSON.stringify({ members, results }));
}

main();
