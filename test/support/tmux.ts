import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { until } from './sandbox';

/** A tmux server of the test's own, on a socket in its sandbox. */
export function tmuxIn(box, { width = 100, height = 40 } = {}) {
  const socket = join(box.home, 'tmux.sock');
  const options = { ...box.optionsFor({ env: { SHELL: join(box.bin, 'sh'), PS1: '$ ' } }), encoding: 'utf8' };
  const flags = ['-u', '-f', '/dev/null', '-S', socket];
  const tmux = (...args) => execFileSync('tmux', [...flags, ...args], options);
  onTestFinished(() => {
    spawnSync('tmux', [...flags, 'kill-server'], options);
  });

  const pane = (id) => {
    const screen = (...more) => tmux('capture-pane', '-p', '-t', id, ...more);
    const shows = (wanted) => (wanted instanceof RegExp ? wanted.test(screen()) : screen().includes(wanted));
    return {
      id,
      screen,
      keys: (...keys) => tmux('send-keys', '-t', id, ...keys),
      type: (text) => tmux('send-keys', '-t', id, '-l', '--', text),
      enter(line) {
        this.type(line);
        this.keys('Enter');
      },
      resize: (columns, rows) => tmux('resize-window', '-t', id, '-x', String(columns), '-y', String(rows)),
      async see(wanted) {
        await until(
          () => shows(wanted),
          () => `${wanted} on this screen:\n${screen()}`,
        );
        return screen();
      },
      async lose(unwanted) {
        await until(
          () => !shows(unwanted),
          () => `${unwanted} leaving this screen:\n${screen()}`,
        );
        return screen();
      },
    };
  };

  /** A new session with a shell in it. */
  const open = (name, cwd = box.project) => {
    const size = ['-x', String(width), '-y', String(height)];
    return pane(tmux('new-session', '-d', '-P', '-F', '#{pane_id}', '-s', name, '-c', cwd, ...size, 'sh').trim());
  };
  return { socket, tmux, open };
}
