import { randomBytes } from 'node:crypto';
import { basename } from 'node:path';
import { configSchema, SERVE_PORT } from '../../../schemas/config';
import { assertPerson } from '../../domain/caller';
import { NeedsError, orNothing } from '../../domain/errors';
import { validate } from '../../domain/shape/validate';
import { mappingIn } from '../../domain/shape/values';
import { withoutLogin } from '../../domain/text/url-login';
import { withSettings } from '../../store/codec/edit-yaml';
import { readYaml } from '../../store/codec/read-yaml';
import { readJsonFile } from '../../system/files/read';
import { inUrl, isEverywhere, isLoopback, ownAddresses, privateAddresses } from '../../system/network/addresses';
import { findProgram } from '../../system/programs/run';
import type { Unit } from '../../system/services/managers';
import {
  type FileEdit,
  installEdits,
  invalid,
  readUserFile,
  removeEdits,
  setupStateFile,
} from '../../system/settings/user-file';
import { configFile, loadConfig } from '../context/config';
import type { Context, ContextOptions } from '../context/context';
import { handOutTokens, pageLink, phoneBase } from '../serve/access';
import { openContext } from '../startup/open-context';
import { serviceManager, setUpUnits, TICK_UNIT, tickInvocation, unitInvocation } from './scheduler';
import type { Outcome, SetupOptions } from './target';

// `needs setup phone`: the page under the service, an ntfy topic, and the two settings that name them.

export const SERVE_UNIT: Unit = { name: 'serve', description: 'Serves the page of needs', isTimed: false };
const USUAL_SERVER = 'https://ntfy.sh';
const [TOPIC, PAGE] = ['notify.ntfy.url', 'serve.url'];

/** What set-up last chose, and the settings that it wrote. It changes or removes no others. */
interface Receipt {
  host: string;
  port: number;
  settings: Record<string, string>;
  /** The person's own `serve.url`, where that led to loopback and was replaced. */
  earlierPage?: string | undefined;
}

function receiptFile({ env }: ContextOptions): string {
  return setupStateFile(env, 'phone.json');
}

export function phoneReceipt(options: ContextOptions): Receipt | undefined {
  return readJsonFile<Receipt>(receiptFile(options));
}

function configEdit({ env, cwd }: ContextOptions, settings: Record<string, string | undefined>): FileEdit {
  const file = readUserFile(configFile(env, cwd));
  const text = withSettings(file.text, settings);
  if (text === undefined) throw invalid(file.path, 'it is not valid YAML');
  return { file, text, backupAs: setupStateFile(env, basename(file.path)) };
}

/** What puts back each setting that is still as set-up wrote it. */
function undoing(options: ContextOptions): Record<string, string | undefined> {
  const { env, cwd } = options;
  const last = phoneReceipt(options);
  const written = orNothing(() => readYaml(readUserFile(configFile(env, cwd)).text));
  const settingAt = (name: string): unknown => name.split('.').reduce((value, key) => mappingIn(value)[key], written);
  const ours = Object.entries(last?.settings ?? {}).filter(([name, value]) => settingAt(name) === value);
  return Object.fromEntries(ours.map(([name]) => [name, name === PAGE ? last?.earlierPage : undefined]));
}

/** The address to offer, unless the config already names a way to the page, or one was chosen before and is still here. */
export function offeredAddress(options: ContextOptions): ReturnType<typeof privateAddresses>[number] | undefined {
  const { url } = loadConfig(options.env, options.cwd).config.serve;
  const isOwnSetting = url !== phoneReceipt(options)?.settings[PAGE] && phoneBase({ serve: { url } }) !== '';
  return isOwnSetting || keptHost(options) ? undefined : privateAddresses()[0];
}

function keptHost(options: ContextOptions): string | undefined {
  const { host = '' } = phoneReceipt(options) ?? {};
  return isEverywhere(host) || ownAddresses().some(({ address }) => address === host) ? host : undefined;
}

function checkChoices({ host, port, ntfy }: SetupOptions): void {
  const usage = (message: string, hint: string): NeedsError => new NeedsError('usage', message, hint);
  if (host !== undefined && !/^[\da-z][\w.-]*$|^[\da-f]*:[\da-f:.]+$/i.test(host))
    throw usage(`--host "${host}" is not an address.`, "Give one of this machine's, such as 192.168.1.20.");
  if (port !== undefined && (port < 1 || port > 65_535)) throw usage('--port is out of range.', 'Give 1 to 65535.');
  if (ntfy !== undefined && !validate(configSchema, { notify: { ntfy: { url: newTopic(ntfy) } } }).value)
    throw usage('--ntfy is not the address of a server.', `Give one such as ${USUAL_SERVER}.`);
}

/** Whoever knows its name can read it, so that has 144 random bits. */
function newTopic(server: string): string {
  return `${server.replace(/\/$/, '')}/needs-${randomBytes(18).toString('base64url')}`;
}

function receiptFor(options: ContextOptions, choices: SetupOptions): Receipt {
  const { config } = loadConfig(options.env, options.cwd);
  const last = phoneReceipt(options);
  const { host = keptHost(options) ?? '127.0.0.1', port = last?.port ?? SERVE_PORT, ntfy } = choices;
  const settings: Receipt['settings'] = {};
  const topic = config.notify.ntfy.url;
  if (topic === '' || (ntfy && !topic.startsWith(`${ntfy.replace(/\/$/, '')}/`))) {
    if (topic !== '' && topic !== last?.settings[TOPIC])
      throw new NeedsError(
        'usage',
        `The config has a topic of your own, under ${TOPIC}.`,
        'Leave --ntfy out, or delete that.',
      );
    settings[TOPIC] = newTopic(ntfy ?? USUAL_SERVER);
  } else if (topic === last?.settings[TOPIC]) settings[TOPIC] = topic;
  const address = isEverywhere(host) ? (privateAddresses()[0] ?? ownAddresses()[0])?.address : host;
  const isFree = phoneBase(config) === '' || config.serve.url === last?.settings[PAGE];
  if (isFree && address && !isLoopback(address)) settings[PAGE] = `http://${inUrl(address)}:${port}`;
  const earlierPage = config.serve.url === last?.settings[PAGE] ? last.earlierPage : config.serve.url || undefined;
  return { host, port, settings, earlierPage };
}

const NO_ADDRESS =
  'Your phone cannot open the page yet, so notices have no link. Put both on one private network, such as Tailscale or your Wi-Fi, and run this again. Or set serve.url to an HTTPS proxy of your own.';

function reachNote(options: ContextOptions, { host }: Receipt): string[] {
  const offer = offeredAddress(options)?.address;
  if (phoneBase(loadConfig(options.env, options.cwd).config) === '')
    return [
      offer ? `Notices have no link until your phone can open the page: needs setup phone --host ${offer}` : NO_ADDRESS,
    ];
  const own = privateAddresses().find(({ address }) => address === host);
  if (isLoopback(host) || own?.isTunnel) return [];
  if (own)
    return [
      `The page is plain HTTP on ${own.on}. Use it only where you trust that network, and no public address leads to it.`,
    ];
  return [
    `${host} is not known to be private, and the page is plain HTTP: whoever can read that traffic can rule as you.`,
  ];
}

export function setUpPhone(options: ContextOptions, choices: SetupOptions): Outcome {
  const { env } = options;
  const { remove, print = false } = choices;
  const undo = (): FileEdit => configEdit(options, undoing(options));
  if (remove) {
    const { changes = [] } = setUpUnits(options, [SERVE_UNIT], choices);
    const receipt = phoneReceipt(options) ? [{ path: receiptFile(options), bytes: undefined }] : [];
    const notes = receipt.length > 0 && !print ? ["The phone's link works until you run `needs serve --rotate`."] : [];
    return { changes: [...changes, ...removeEdits(env, [undo()], print, receipt)], notes };
  }
  assertPerson(openContext(options).caller, 'set up a phone');
  checkChoices(choices);
  const receipt = receiptFor(options, choices);
  const args = ['--host', receipt.host, '--port', String(receipt.port)];
  const manager = serviceManager(env);
  const hasService = findProgram(manager.program, env.PATH) !== undefined && (print || manager.isReachable());
  const serve = (): Outcome =>
    hasService
      ? setUpUnits(options, [{ ...SERVE_UNIT, args: ['--quiet', ...args] }], choices)
      : { notes: [`No service manager answers here, so keep this running yourself: needs serve ${args.join(' ')}`] };
  if (print) {
    const text = withSettings('', receipt.settings) ?? '';
    return { fragments: [{ file: undo().file.path, text }, ...(serve().fragments ?? [])] };
  }
  const kept = { path: receiptFile(options), bytes: Buffer.from(JSON.stringify(receipt)), mode: 0o600 };
  const written = installEdits(
    env,
    [configEdit(options, { ...undoing(options), ...receipt.settings })],
    [undo()],
    [kept],
  );
  // After the config, as the server reads `serve.url` when it starts.
  const { changes = [], notes = [] } = serve();
  const isTicking = unitInvocation(manager, TICK_UNIT) ?? orNothing(() => tickInvocation(env));
  const tick = isTicking
    ? []
    : ['Run `needs setup` too: without its `tick`, late notices, crashes and stalls are not sent.'];
  return { changes: [...written, ...changes], notes: [...notes, ...tick, ...reachNote(options, receipt)] };
}

/** What the phone has to scan. `page` has the person's token, and is null where the phone cannot reach the page. */
export function phoneLinks(context: Context): { topic: string; page: string | null } {
  const { token } = handOutTokens(context, false);
  const base = phoneBase(context.config);
  return { topic: withoutLogin(context.config.notify.ntfy.url), page: base && token ? pageLink(base, token) : null };
}
