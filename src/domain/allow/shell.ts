import { type Command, parse, type Redirection, type SyntaxNode, type Word } from 'unbash';

// Reads a shell command as a list of simple commands with literal words. It knows only the syntax that is listed here,
// and gives up on any other, as that could run, read or write something that the words do not show.

export interface SimpleCommand {
  /** With any `NAME=value` in front of the program. */
  words: string[];
  /** It reads the output of the command before it. */
  isPiped: boolean;
  /** It has a quoted here-document, as its input or as one of its words. */
  hasHereDocument: boolean;
  /** Each folder that it may run in. There are several after a `cd` that may have failed. */
  folders: string[];
}

export interface Shell {
  /** Gives the folder that `cd TO` leads to from another, or nothing where it must not go there. */
  changeFolder(from: string, to: string): string | undefined;
  mayHaveBash3: boolean;
}

/** The shell, with the whole text that it is given. */
type Source = Shell & { text: string };

class NotPlain extends Error {}

function demand(condition: unknown): asserts condition {
  if (!condition) throw new NotPlain();
}

/** A word that no shell expands. Inside double quotes, a `$` before `"` or `|` stands for itself. */
const LITERAL = /^(?![~=])(?:[^\s'"\\$`*?[\]{}()<>|&;]|'[^']*'|"(?:[^"\\$`]|\\.|\$(?=["|]))*"|\\.)*$/s;
/** A tilde is also expanded after `=` and `:`. */
const LATE_TILDE = /^[^'"]*[=:]~/;
/** Shells differ on these, and a screen does not show them. */
const HIDDEN = /[^\P{Cc}\n\t]/u;
const MOST_FOLDERS = 8;

function literal({ text, value }: Word): string {
  demand(LITERAL.test(text) && !LATE_TILDE.test(text));
  return value;
}

/** A pair of brackets on one line, with only whole quotes between them. */
const PAIRED = /(?<!\\)\((?:[^()'"`\\\n]|(['"`])[^()'"`\\#\n]*\1)*\)/g;
const QUOTED_CAT = /^"\$\(cat <<-? ?(['"])(\w+)\1\n(.*\n)\2\n\s*\)"$/s;

/** The text of a word that is `"$(cat <<'EOF' … EOF)"`, which is how agents write a commit message. */
function hereText({ text, end }: Word, source: Source): string | undefined {
  const [, , delimiter = '', body] = QUOTED_CAT.exec(text) ?? [];
  if (body === undefined) return undefined;
  demand(!body.split('\n').some((line) => line.trimStart().startsWith(delimiter)) && !body.includes('\\\n'));
  // Bash 3, which macOS has, counts the brackets and quotes in the text to find the substitution's end. Where that could
  // go wrong, nothing that it would then expand may follow.
  const hasStrayBracket = [1, 2, 3].reduce((rest) => rest.replace(PAIRED, ''), body).includes(')');
  if (source.mayHaveBash3) demand(!(hasStrayBracket && /["$`]/.test(body)) && !/[$`]/.test(source.text.slice(end)));
  return body.trimEnd();
}

function isHarmless(redirection: Redirection): boolean {
  if (redirection.type === 'HereString' || redirection.descriptor?.type === 'FileDescriptorVariable') return false;
  if ((redirection.descriptor?.value ?? 0) > 2) return false;
  if (redirection.type === 'HereDoc')
    return redirection.delimiter?.quoted === true && redirection.closing !== undefined;
  const { operator, target } = redirection;
  if (operator === '>&') return /^[12]$/.test(target?.text ?? '');
  return ['<', '>', '>>', '&>'].includes(operator) && target?.text === '/dev/null';
}

function wordsOf(
  { name, prefix, args, redirects }: Command,
  source: Source,
): Pick<SimpleCommand, 'words' | 'hasHereDocument'> {
  // A quoted name with `=` is a program's, and would pass for an assignment.
  demand(name && /^[^=]+$/.test(name.value) && redirects.every(isHarmless));
  const assignments = prefix.flatMap((each) => {
    if (each.type !== 'Assignment') return [];
    demand(each.value.type === 'Word' && !each.append && !each.index);
    return `${each.name}=${literal(each.value)}`;
  });
  let hasHereDocument = redirects.some(({ type }) => type === 'HereDoc');
  const rest = args.map((word) => {
    demand(word.type === 'Word');
    const text = hereText(word, source);
    hasHereDocument ||= text !== undefined;
    return text ?? literal(word);
  });
  return { words: [...assignments, literal(name), ...rest], hasHereDocument };
}

/** The folders that the shell may be in after a command has succeeded, and after it has ended in any way. */
interface After {
  success: string[];
  any: string[];
}

function union(a: string[], b: string[]): string[] {
  const all = [...new Set([...a, ...b])];
  demand(all.length <= MOST_FOLDERS);
  return all;
}

class Reader {
  readonly commands: SimpleCommand[] = [];

  constructor(private readonly source: Source) {}

  read(node: SyntaxNode, folders: string[]): After {
    const unmoved = { success: folders, any: folders };
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
        return node.commands.reduce((after, next) => this.read(next, after.any), unmoved);
      case 'Statement':
        demand(!node.background);
        return this.read(node.command, folders);
      case 'AndOr':
        return node.commands.reduce((before, next, at) => {
          const isOr = node.operators[at - 1] === '||';
          const after = this.read(next, isOr ? before.any : before.success);
          return { success: union(isOr ? before.success : [], after.success), any: union(before.any, after.any) };
        }, unmoved);
      case 'Subshell':
        this.read(node.body, folders);
        return unmoved;
      case 'Redirected':
        demand(node.redirects.every((each) => each.type === 'Redirect' && isHarmless(each)));
        return this.read(node.command, folders);
      case 'Pipeline':
        for (const [at, next] of node.commands.entries()) {
          // Shells differ on whether a `cd` in a pipeline lasts.
          demand(next.type === 'Command' ? next.name?.value !== 'cd' : at === 0);
          if (next.type === 'Command') this.commands.push({ ...wordsOf(next, this.source), isPiped: at > 0, folders });
          else this.read(next, folders);
        }
        return unmoved;
      case 'Command':
        return this.readCommand(node, folders);
      default:
        throw new NotPlain();
    }
  }

  private readCommand(command: Command, folders: string[]): After {
    const { words, hasHereDocument } = wordsOf(command, this.source);
    if (command.name?.value !== 'cd') {
      this.commands.push({ words, hasHereDocument, isPiped: false, folders });
      return { success: folders, any: folders };
    }
    const [first, to = '', ...more] = words;
    demand(first === 'cd' && /^[^-+]/.test(to) && more.length === 0 && !hasHereDocument);
    const success = folders.map((from) => {
      const folder = this.source.changeFolder(from, to);
      demand(folder);
      return folder;
    });
    return { success: union(success, []), any: union(folders, success) };
  }
}

/** Every simple command but the `cd`s; nothing where the text does not parse, or has more than those. */
export function simpleCommandsOf(text: string, cwd: string, shell: Shell): SimpleCommand[] | undefined {
  try {
    demand(!HIDDEN.test(text));
    const script = parse(text);
    demand(!script.errors?.length);
    const reader = new Reader({ ...shell, text });
    reader.read(script, [cwd]);
    return reader.commands;
  } catch (error) {
    if (error instanceof NotPlain) return undefined;
    throw error;
  }
}
