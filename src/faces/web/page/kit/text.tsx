import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import type { ComponentChild, ComponentChildren, JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { plain } from '../parts';

// Markdown is only parsed by the library. Elements are made here, so no text of an agent's is ever read as HTML.

const URL_IN_TEXT = /(https?:\/\/[^\s<>"'`]*[^\s<>"'`.,;:!?)\]])/i;

export function Link({ href, children }: { href: string; children: ComponentChildren }): JSX.Element {
  if (!/^https?:\/\//i.test(href)) return <>{children}</>;
  return (
    <a class="outside" href={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

/** Plain text, with its http and https addresses as links. */
export function Linked({ text }: { text: string }): JSX.Element {
  const parts = plain(text).split(URL_IN_TEXT);
  return (
    <>
      {parts.map((part, at) =>
        at % 2 === 0 ? (
          part
        ) : (
          <Link key={at} href={part}>
            {part}
          </Link>
        ),
      )}
    </>
  );
}

/** The address is always in sight: a label could pass one place off as another. */
function addressed(label: ComponentChild, text: string, href: string): ComponentChild {
  const link = <Link href={href}>{plain(href)}</Link>;
  return text === href ? (
    link
  ) : (
    <>
      {label} ({link})
    </>
  );
}

function table({ header, rows }: Tokens.Table): JSX.Element {
  return (
    <table>
      <thead>
        <tr>
          {header.map((cell, at) => (
            <th key={at}>{drawn(cell.tokens)}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, line) => (
          <tr key={line}>
            {row.map((cell, at) => (
              <td key={at}>{drawn(cell.tokens)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function list({ items, ordered, start }: Tokens.List): JSX.Element {
  const entries = items.map((item, at) => <li key={at}>{drawn(item.tokens)}</li>);
  return ordered ? <ol start={start || undefined}>{entries}</ol> : <ul>{entries}</ul>;
}

/** What has no element of its own, such as HTML or a link's definition, is shown as it was written. */
function draw(token: MarkedToken): ComponentChild {
  switch (token.type) {
    case 'space':
      return null;
    case 'paragraph':
      return <p>{drawn(token.tokens)}</p>;
    case 'heading':
      return <h3>{drawn(token.tokens)}</h3>;
    case 'blockquote':
      return <blockquote>{drawn(token.tokens)}</blockquote>;
    case 'code':
      return <pre>{plain(token.text)}</pre>;
    case 'list':
      return list(token);
    case 'table':
      return table(token);
    case 'hr':
      return <hr />;
    case 'strong':
      return <strong>{drawn(token.tokens)}</strong>;
    case 'em':
      return <em>{drawn(token.tokens)}</em>;
    case 'del':
      return <del>{drawn(token.tokens)}</del>;
    case 'codespan':
      return <code>{plain(token.text)}</code>;
    case 'link':
      return addressed(drawn(token.tokens), token.text, token.href);
    case 'image':
      return addressed(plain(`Picture: ${token.text}`), '', token.href);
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

export function Markdown({ text }: { text: string }): JSX.Element {
  return <div class="markdown">{useMemo(() => drawn(Lexer.lex(text)), [text])}</div>;
}
