import type { Config } from '../../../schemas/config';
import type { Message } from '../../domain/notices/message';
import { withoutCredentials } from '../../domain/text/secrets';
import { cut, visible, withDestinations, xmlEscaped } from '../../domain/text/visible';
import { type Environment, findProgram, mustRun, runProgram } from '../programs/run';
import { HttpRefusal, requestJson } from './http';

/** A way to reach the person. Each call throws where it did not get through. */
export interface Notifier {
  name: 'ntfy' | 'desktop';
  /** What to look at when a notice was taken and did not show. */
  ifUnseen: string;
  /** It gives what `clear` needs besides the key. Only a phone may be given no link. */
  send(message: Message, link: string): Promise<string>;
  clear(key: string, handle: string): Promise<void>;
}

function ntfy({ url, tokenEnv }: Config['notify']['ntfy'], env: Environment): Notifier {
  const [, root = '', topic = ''] = /^(.*\/)([\w-]+)\/?$/.exec(url) ?? [];
  const token = (): string | undefined => {
    if (tokenEnv !== '' && !env[tokenEnv]) throw new Error(`ntfy's token is missing: ${tokenEnv} is not set`);
    return env[tokenEnv];
  };
  return {
    name: 'ntfy',
    ifUnseen: 'see that your phone subscribes to the topic',
    async send({ key, title, message, urgency }, link) {
      // As JSON to the server's root: a header could not carry a title beyond Latin-1.
      const priority = { high: 4, usual: 3, low: 2 }[urgency];
      const body = { topic, title, message: cut(message, 1350), click: link || undefined, priority, sequence_id: key };
      await requestJson('ntfy', root, { body, token: token() });
      return key;
    },
    async clear(key, sequence) {
      try {
        await requestJson('ntfy', `${root}${topic}/${sequence || key}/clear`, { method: 'PUT', token: token() });
      } catch (error) {
        // An older server cannot clear, and asking again will not teach it.
        if (!(error instanceof HttpRefusal && error.status === 404)) throw error;
      }
    },
  };
}

function terminalNotifier(env: Environment): Notifier {
  // It reads a value that begins with - [ ( { < or a quote as an option or a property list. It drops one backslash.
  const text = (value: string): string => `\\${value}`;
  return {
    name: 'desktop',
    ifUnseen: 'allow terminal-notifier under Notifications in System Settings',
    async send({ key, title, message }, link) {
      const args = ['-title', text(title), '-message', text(message), '-open', link, '-group', `needs-${key}`];
      mustRun('terminal-notifier', args, { env });
      return '';
    },
    async clear(key) {
      runProgram('terminal-notifier', ['-remove', `needs-${key}`], { env });
    },
  };
}

function macDesktop(env: Environment): Notifier {
  // osascript reports success even where macOS drops its notice.
  if (findProgram('terminal-notifier', env.PATH)) return terminalNotifier(env);
  // The text goes in as arguments, never into the script.
  const script = ['on run given', 'display notification (item 2 of given) with title (item 1 of given)', 'end run'];
  return {
    name: 'desktop',
    ifUnseen: 'run `brew install terminal-notifier`, or allow Script Editor under Notifications in System Settings',
    send: async ({ title, message }, link) =>
      mustRun('osascript', [...script.flatMap((line) => ['-e', line]), '--', title, `${message} ${link}`], { env }),
    // macOS gives a script no way to take a notification back.
    clear: async () => {},
  };
}

function linuxDesktop(given: Environment): Notifier {
  // cron's environment does not name the session's bus.
  const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=/run/user/${process.getuid?.()}/bus`, ...given };
  const service = 'org.freedesktop.Notifications';
  return {
    name: 'desktop',
    ifUnseen: 'see that notify-send is installed and Do Not Disturb is off',
    async send({ title, message, urgency }, link) {
      // The body is markup, of which GNOME knows only the named entities. The title is plain text.
      const body = xmlEscaped(`${message}\n${link}`).replaceAll('\\', '\\\\');
      const args = ['--app-name=needs', ...(urgency === 'low' ? ['--urgency=low'] : []), '--', title, body];
      try {
        return mustRun('notify-send', ['--print-id', ...args], { env });
      } catch (error) {
        if (!/print-id/.test(String(error))) throw error;
        return mustRun('notify-send', args, { env });
      }
    },
    async clear(_key, id) {
      const target = ['--dest', service, '--object-path', '/org/freedesktop/Notifications'];
      const call = ['call', '--session', ...target, '--method', `${service}.CloseNotification`, id];
      // It fails where the person has closed it already.
      if (/^\d+$/.test(id)) runProgram('gdbus', call, { env });
    },
  };
}

function withPlainText(notifier: Notifier): Notifier {
  const plain = (text: string): string => visible(withDestinations(withoutCredentials(text)));
  return {
    ...notifier,
    send({ title, message, ...rest }, link) {
      const lines = message.split('\n').map(plain);
      return notifier.send({ ...rest, title: plain(title), message: lines.join('\n') }, visible(link));
    },
  };
}

export function notifiersOf({ notify }: Config, env: Environment): Notifier[] {
  const desktop = process.platform === 'darwin' ? macDesktop : linuxDesktop;
  const chosen = [...(notify.desktop ? [desktop(env)] : []), ...(notify.ntfy.url ? [ntfy(notify.ntfy, env)] : [])];
  return chosen.map(withPlainText);
}
