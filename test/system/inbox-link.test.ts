import { test } from 'vitest';
import { sandbox, until } from '../support/sandbox';
import { inbox } from './inbox-pane';

test("the inbox runs the link, shows a peer's new ask, and gives the link up when it is left", async () => {
  const [desk, other] = ['desk', 'other'].map((host) => sandbox({ host }));
  other.add();
  desk.configure({ peers: [other.store] });
  const pane = await inbox(desk);
  await until(() => desk.json(['peer', 'list']).peers[0].live);
  other.add({ title: 'Keep carts in Redis?' });
  await pane.see('Keep carts in Redis?');
  const next = desk.start(['link']);
  await until(() => next.stdout.includes('Another link is running'));
  pane.keys('q');
  await until(() => next.stdout.includes('is live'));
});
