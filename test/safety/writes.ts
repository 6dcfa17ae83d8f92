import { boardItems, openBoard } from '../../src/app/board/read';
import { moveLine, popEntry, pushEntry, putLine } from '../../src/app/board/write';
import { addNeed } from '../../src/app/needs/add';
import { applyNeed } from '../../src/app/needs/apply';
import { ackNeed, restampNeed } from '../../src/app/needs/asker';
import { takeDefaults } from '../../src/app/needs/defaults';
import { listNeeds } from '../../src/app/needs/list';
import { ruleOnNeed, withdrawNeed } from '../../src/app/needs/rule';
import { listWorkspaces, setWorkspaceState } from '../../src/app/sessions/hosts';
import { readSession } from '../../src/app/sessions/records';
import { changeSet } from '../../src/app/substates/change';
import { showSet } from '../../src/app/substates/read';
import { tick } from '../../src/app/upkeep/tick';
import { needIdsOfSession } from '../../src/store/index/session-needs';
import { OPTIONAL } from '../faces/cli/asks';
import { permission } from '../faces/hook/events';
import { replica } from '../support/replica';
import { anAsk, filesIn } from '../support/sandbox';

/** A store with one need and one board line, and contexts for working on it in this process. */
export function scene(box) {
  const { person, agent } = replica(box, box.host, Date.now, box.store);
  const session = agent.caller.sessionId;
  const { id } = addNeed(agent, anAsk(OPTIONAL)).view;
  const board = openBoard(person);
  putLine(board, 'todo', 'one\ntwo');
  return { box, person, agent, session, id, board };
}

/** All that a person or an agent could see of the scene, without the times and the ids. */
export function stateOf({ person, board, session }) {
  const { needs, unreadable } = listNeeds(person, { all: true });
  const reachesAsker = ({ id, pane }) => needIdsOfSession(person.store, pane.sessionId).includes(id);
  return {
    needs: needs.map((need) => {
      const { title, status, ruling, seen, pane } = need;
      return [title, status, ruling?.key, ruling?.by, seen, pane.sessionId, reachesAsker(need)];
    }),
    unreadable,
    board: boardItems(board).items.map(({ key, value }) => [key, value]),
    states: showSet(person).states,
    workspaces: listWorkspaces(person),
    dialog: readSession(person, session)?.dialog?.text,
  };
}

export function projectOf({ box }) {
  return Object.fromEntries(Object.entries(filesIn(box.project)).filter(([file]) => !file.includes('.needs-')));
}

const DIFF = `diff --git a/log b/log
--- a/log
+++ b/log
@@ -1 +1,2 @@
 one
+two
diff --git a/new/file b/new/file
new file mode 100644
--- /dev/null
+++ b/new/file
@@ -0,0 +1 @@
+made
diff --git a/from b/to
rename from from
rename to to
`;

/**
 * Each kind of write: its command, and the same operation in this process. One marked `once` would act twice,
 * so it is run again only where it has not happened.
 */
export const WRITES = {
  add({ agent, session }) {
    const ask = anAsk({ title: 'Another?' });
    return { args: ['add', '--from', '-'], session, input: JSON.stringify(ask), again: () => addNeed(agent, ask) };
  },
  rule: ({ person, id }) => ({ args: ['rule', id, 'n'], again: () => ruleOnNeed(person, id, { key: 'n' }) }),
  withdraw: ({ person, id }) => ({ args: ['withdraw', id], again: () => withdrawNeed(person, id) }),
  ack({ person, agent, session, id }) {
    ruleOnNeed(person, id, { key: 'n' });
    return { args: ['ack', id], session, again: () => ackNeed(agent, id) };
  },
  restamp({ agent, id }) {
    const heir = { ...agent, caller: { ...agent.caller, sessionId: 'heir' } };
    return { args: ['restamp', id], session: 'heir', again: () => restampNeed(heir, id) };
  },
  defaults({ box, person, id }) {
    box.makeDue(id);
    return { args: ['defaults'], again: () => takeDefaults(person) };
  },
  apply({ box, person, agent }) {
    box.write('log', 'one\n');
    box.write('from', 'moved\n');
    const { id } = addNeed(agent, anAsk({ kind: 'edit' }), { diff: DIFF }).view;
    ruleOnNeed(person, id, { key: 'y' });
    return { args: ['apply', id], again: () => applyNeed(person, id) };
  },
  'board put': ({ board }) => ({ args: ['board', 'put', 'plan', 'x'], again: () => putLine(board, 'plan', 'x') }),
  'board push': ({ board }) => ({
    args: ['board', 'push', 'todo', 'x'],
    once: true,
    again: () => pushEntry(board, 'todo', 'x'),
  }),
  'board pop': ({ board }) => ({ args: ['board', 'pop', 'todo'], once: true, again: () => popEntry(board, 'todo') }),
  'board move': ({ board }) => ({
    args: ['board', 'move', 'todo', 'later'],
    once: true,
    again: () => moveLine(board, 'todo', 'later'),
  }),
  substates: ({ person }) => ({
    args: ['substates', 'set', '--preset'],
    again: () => changeSet(person, { action: 'preset' }),
  }),
  hook({ box, session }) {
    const [args, input] = [['hook', 'claude'], JSON.stringify({ session_id: session, ...permission() })];
    return { args, input, again: () => box.start(args, { input }).done };
  },
  workspace: ({ person }) => ({
    args: ['workspace', 'mark', 'laptop', 'stopped'],
    again: () => setWorkspaceState(person, 'laptop', 'stopped'),
  }),
  tick({ box, person, id }) {
    box.makeDue(id);
    return { args: ['tick'], again: () => tick(person) };
  },
};
