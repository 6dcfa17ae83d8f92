import { expect, test } from 'vitest';
import { noticeResults, sendNotices } from '../../../src/app/notices/send';
import { afterMessage, isScarce, nextNoticeAt, UNUSED } from '../../../src/domain/notices/pace';
import { DAY, MINUTE } from '../../../src/domain/time';
import { contextOf } from '../../faces/hook/agent';
import { sandbox } from '../../support/sandbox';
import { fakeNtfy } from './fixture';

test('with a notice and a clear due every minute, no day holds over 250 messages and no notice waits long', () => {
  let pace = UNUSED;
  const sent = { notice: [], clear: [] };
  for (let now = DAY; now < 4 * DAY; now += MINUTE) {
    for (const type of ['notice', 'clear']) {
      if (type === 'notice' ? nextNoticeAt(pace, 250, now) > now : isScarce(pace, 250, now)) continue;
      pace = afterMessage(pace, type, 250, now);
      sent[type].push(now);
    }
  }
  const all = [...sent.notice, ...sent.clear];
  expect(Math.max(...all.map((from) => all.filter((at) => at >= from && at <= from + DAY).length))).toBeLessThan(250);
  expect(Math.max(...sent.notice.slice(1).map((at, index) => at - sent.notice[index]))).toBeLessThanOrEqual(9 * MINUTE);
});

test('after a 429 nothing is asked for a while, then all goes as one, which the last answer clears', async () => {
  const box = sandbox();
  const ntfy = await fakeNtfy();
  const ids = ['One?', 'Two?', 'Three?'].map((title) => box.add({ title }).id);
  const notify = async (later) => {
    box.configure({ notify: { ntfy: { url: ntfy.url }, delay: '0' }, serve: { url: 'https://desk.example.invalid' } });
    const context = contextOf(box, later);
    box.configure({});
    await sendNotices(context);
    return noticeResults(context);
  };
  ntfy.mode = 'limited';
  await notify(0);
  ntfy.mode = 'up';
  expect(await notify(20_000)).toMatchObject([{ status: 'warning', message: expect.stringContaining('429') }]);
  expect(ntfy.tries).toBe(1);
  expect(await notify(2 * MINUTE)).toMatchObject([{ status: 'ok' }]);
  expect(ntfy.sent.map(({ message }) => message)).toEqual(['project: 3 blocking asks']);
  for (const id of ids) {
    expect(ntfy.cleared).toEqual([]);
    box.ok(['rule', id, 'y']);
    await notify(3 * MINUTE);
  }
  expect(ntfy.cleared).toEqual([`PUT /fleet/${ntfy.sent[0].sequence_id}/clear`]);
});

test('doctor --notify sends a test, and tells of one that fails', async () => {
  const box = sandbox();
  const ntfy = await fakeNtfy();
  box.configure({ notify: { ntfy: { url: ntfy.url } } });
  const tried = async () => (await box.start(['doctor', '--notify', '--json']).done).json.checks.at(-1).status;
  expect([await tried(), ntfy.sent.length]).toEqual(['ok', 1]);
  ntfy.mode = 'failing';
  expect(await tried()).toBe('broken');
});
