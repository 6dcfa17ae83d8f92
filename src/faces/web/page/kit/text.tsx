import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { type ComponentChild, h, type JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { destinationWords, URL_IN_TEXT, verbatimLines } from '../../../../domain/text/visible';
import { plain } from './controls';

// Markdown is only parsed by the library. Elements are made here, so no text of an agent's is ever read as HTML.

/** An address, always as its own label: any other could pass one place off as another. */
export function Link({ href }: { href: string }): JSX.Element {
  if (!/^https?:\/\//i.test(href)) return <>{plain(href)}</>;
  return (
    <>
      <a class="outside" href={href} target="_blank" rel="noopener noreferrer">
        {plain(href)}
      </a>
      {destinationWords(href)}
    </>
  );
}

/** Plain text, with its http and https addresses as links. */
export function Linked({ text }: { text: string }): JSX.Element {
  return <>{text.split(URL_IN_TEXT).map((part, at) => (at % 2 === 0 ? plain(part) : <Link key={at} href={part} />))}</>;
}

/** Every character counts. A wrapped line is indented, so that it cannot pass for a line of its own. */
export function Verbatim({ text }: { text: string }): JSX.Element {
  return (
    <pre class="verbatim">
      {verbatimLines(text).map((line, at) => (
        <span key={at}>{`${line}\n`}</span>
      ))}
    </pre>
  );
}

function addressed(label: ComponentChild, href: string): ComponentChild {
  return [label, ' (', <Link key={href} href={href} />, ')'];
}

function tableRow(cells: Tokens.TableCell[], headings: Tokens.TableCell[] = []): JSX.Element {
  const cell = ({ header, tokens }: Tokens.TableCell, at: number): JSX.Element =>
    h(header ? 'th' : 'td', { 'data-heading': headings[at]?.text }, drawn(tokens));
  return <tr>{cells.map(cell)}</tr>;
}

/** Its words are never broken. Where they do not fit side by side, each row is stacked under its headings. */
function Table({ header, rows }: Pick<Tokens.Table, 'header' | 'rows'>): JSX.Element {
  const table = useRef<HTMLTableElement>(null);
  useLayoutEffect(() => {
    const fit = (): void => {
      const element = table.current;
      element?.classList.remove('stacked');
      const room = element?.parentElement?.clientWidth ?? 0;
      element?.classList.toggle('stacked', element.offsetWidth > room && rows.length > 0);
    };
    fit();
    addEventListener('resize', fit);
    return () => removeEventListener('resize', fit);
  }, [rows]);
  return (
    <table ref={table}>
      <thead>{tableRow(header)}</thead>
      <tbody>{rows.map((row) => tableRow(row, header))}</tbody>
    </table>
  );
}

function list({ items, ordered, start }: Tokens.List): JSX.Element {
  const entries = items.map((item, at) => <li key={at}>{drawn(item.tokens)}</li>);
  return ordered ? <ol start={start || undefined}>{entries}</ol> : <ul>{entries}</ul>;
}

/** The tokens that only put an element around other tokens. */
const WRAPPERS: Record<string, string> = {
  paragraph: 'p',
  heading: 'h3',
  blockquote: 'blockquote',
  strong: 'strong',
  em: 'em',
  del: 'del',
};

/** What has no element of its own, such as HTML or a link's definition, is shown as it was written. */
function draw(token: MarkedToken): ComponentChild {
  const wrapper = WRAPPERS[token.type];
  if (wrapper && 'tokens' in token) return h(wrapper, null, drawn(token.tokens ?? []));
  switch (token.type) {
    case 'space':
      return null;
    case 'code':
      return <pre>{plain(token.text)}</pre>;
    case 'list':
      return list(token);
    case 'table':
      return <Table header={token.header} rows={token.rows} />;
    case 'hr':
      return <hr />;
    case 'codespan':
      return <code>{plain(token.text)}</code>;
    case 'link':
      return token.text === token.href ? <Link href={token.href} /> : addressed(drawn(token.tokens), token.href);
    case 'image':
      return addressed(plain(`Picture: ${token.text}`), token.href);
    case 'text':
      return token.tokens ? drawn(token.tokens) : plain(token.text);
    case 'escape':
      return token.text;
    default:
      return plain(token.raw);
  }
}

function drawn(tokens: Token[]): ComponentChild[] {
  return (tokens as MarkedToken[]).map(draw);
}

/** Whether each letter and digit of the source is there, in order. A list's numbers and a code block's language need not be. */
function showsEveryLetter(source: string, shown: string): boolean {
  let at = 0;
  for (const [letter] of source.replace(/^ *```\w{1,12}$|^[ >]*\d+[.)] /gm, '').matchAll(/[\p{L}\d]/gu)) {
    at = shown.indexOf(letter, at) + 1;
    if (at === 0) return false;
  }
  return true;
}

/** Markdown can drop text, such as a table's extra cells or a link's title. Text that would lose any is shown as written. */
export function Markdown({ text }: { text: string }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const [lossy, setLossy] = useState<string>();
  // Escaped before it is parsed, as the parser trims characters that must be shown.
  const source = useMemo(() => plain(text.replaceAll('\t', '    ')), [text]);
  const elements = useMemo(() => drawn(Lexer.lex(source)), [source]);
  useLayoutEffect(() => {
    if (box.current && !showsEveryLetter(source, box.current.textContent ?? '')) setLossy(source);
  }, [source]);
  if (lossy === source) return <Verbatim text={text} />;
  return (
    <div ref={box} class="markdown">
      {elements}
    </div>
  );
}
