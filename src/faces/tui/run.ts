import type { ContextOptions } from '../../app/context/context';
import { linkInBackground } from '../../app/link/in-background';
import { SPIN_MS } from './draw-list';
import { Inbox } from './inbox';
import { type Key, readKeys } from './keyboard';
import { Screen } from './screen';

const FATAL_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

type Listener = [source: NodeJS.EventEmitter, event: string, listener: (error?: unknown) => void];

/** Runs the inbox until the person leaves it. However it ends, the terminal is given back first. */
export function runInbox(contextOptions: ContextOptions): Promise<void> {
  const screen = new Screen();
  const inbox = new Inbox(contextOptions, screen);
  linkInBackground(contextOptions);
  return new Promise((resolve, reject) => {
    const end = (finish: () => void): void => {
      screen.giveBack();
      for (const [source, event, listener] of listeners) source.off(event, listener);
      clearInterval(clock);
      clearImmediate(afterInput);
      stopKeys();
      inbox.close();
      finish();
    };
    const dieOf = (signal: NodeJS.Signals): void => end(() => process.kill(process.pid, signal));
    const repaint = (): void => {
      screen.forget();
      inbox.show();
    };
    const suspend = (): void => {
      // Our own listener would catch the signal. The whole group stops, as it does under a terminal's Ctrl-Z.
      process.off('SIGTSTP', suspend);
      screen.lend(() => process.kill(0, 'SIGTSTP'));
      process.on('SIGTSTP', suspend);
      repaint();
    };
    const onKey = (key: Key): void => {
      if (inbox.isOver) return;
      if (key.name === 'ctrl-z') suspend();
      else if (key.name === 'ctrl-l') repaint();
      else inbox.press(key);
      if (inbox.isOver) end(resolve);
    };
    const listeners: Listener[] = [
      ...FATAL_SIGNALS.map((signal): Listener => [process, signal, () => dieOf(signal)]),
      [process, 'SIGTSTP', suspend],
      [process, 'uncaughtException', (error) => end(() => reject(error))],
      [process, 'exit', () => screen.giveBack()],
      // A terminal that hangs up may close our input before its signal arrives.
      [process.stdin, 'end', () => dieOf('SIGHUP')],
      [process.stdout, 'resize', repaint],
    ];
    for (const [source, event, listener] of listeners) source.on(event, listener);
    let afterInput: NodeJS.Immediate | undefined;
    const clock = setInterval(() => {
      inbox.show();
      // Node reads input between its timers and its immediates.
      afterInput = setImmediate(() => {
        inbox.releaseKey();
        if (inbox.isOver) end(resolve);
      });
    }, SPIN_MS);
    const stopKeys = readKeys(process.stdin, onKey);
    try {
      screen.take();
      inbox.show();
    } catch (error) {
      end(() => reject(error));
    }
  });
}
