import type { ComponentChild, ComponentChildren, JSX, RenderableProps } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Block, Fact, InboxItem } from '../../../../domain/inbox/item';
import type { Mark } from '../../../../domain/sessions/mark';
import type { Tone } from '../../../../domain/words/needs';
import { Notice, plain, Tag } from './controls';
import { Markdown, Verbatim } from './text';

// Draws the parts of an item that need no state of their own.

const TAG_CLASSES: Record<Tone, string> = {
  plain: 'quiet',
  calm: 'quiet',
  waiting: 'outline',
  doubt: 'outline',
  asking: 'amber',
  due: 'amber',
  urgent: 'amber',
  news: 'amber',
  danger: 'danger',
};

export function Tags({ facts }: { facts: Fact[] }): JSX.Element {
  return (
    <span class="tags">
      {facts.map(({ text, tone = 'plain' }) => (
        <Tag key={text} tone={TAG_CLASSES[tone]} text={text} />
      ))}
    </span>
  );
}

export function MarkSign({ mark }: { mark: Mark }): JSX.Element {
  if (mark !== 'on-its-work') return <span class={`sign ${mark}`} aria-hidden="true" />;
  return (
    <svg class="hourglass" viewBox="0 0 16 16" role="img">
      <title>Waits on its own background work, not on you</title>
      <path d="M3.5 1.5h9m-9 13h9M4.5 1.5c0 5 7 8 7 13m0-13c0 5-7 8-7 13" />
    </svg>
  );
}

export function Title({ text }: { text: string }): JSX.Element {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return (
    <h2 ref={heading} tabIndex={-1}>
      {plain(text)}
    </h2>
  );
}

type SubViewProps = { back: { path: string; label: string }; title: string };

export function SubView({ back, title, children }: RenderableProps<SubViewProps>): JSX.Element {
  return (
    <article class="narrow">
      <div class="spread ways">
        <a href={back.path} aria-keyshortcuts="Escape q">
          ← {back.label}
        </a>
      </div>
      <Title text={title} />
      {children}
    </article>
  );
}

export function Header({ item: { title, facts } }: { item: InboxItem }): JSX.Element {
  const asides = facts.filter(({ tone, isPath }) => !tone && !isPath).map(({ text }) => text);
  return (
    <header>
      <Title text={title} />
      <Tags facts={facts.filter(({ tone }) => tone)} />
      <small>{plain(asides.join(' · '))}</small>
    </header>
  );
}

/** A stored reason names the command where the page has a switch. One that only a terminal can run is set as code. */
export function withCommands(text: string): ComponentChildren {
  const said = plain(text.replace('after `needs away on`', 'once you say in Settings that you are away'));
  return said.split(/`(needs [^`]+)`/).map((part, at) => (at % 2 === 0 ? part : <code key={at}>{part}</code>));
}

export function isAlarming({ tone }: Fact): boolean {
  return tone === 'danger' || tone === 'due';
}

export function drawWarning(warning: Fact): JSX.Element {
  const { text } = warning;
  const alarm = isAlarming(warning) && ({ tone: 'danger', role: 'alert' } as const);
  return (
    <Notice key={text} {...alarm}>
      <span>{withCommands(text)}</span>
    </Notice>
  );
}

export function paneWords({ host, loc }: { host: string; loc: string | null }): string {
  return plain(loc ? `Answer it in its pane: ${loc} on ${host}.` : `Answer it in its own terminal on ${host}.`);
}

/** An ask and a dialog have views of their own, which also keep track of how much of them was seen. */
export function drawBlock(block: Block): ComponentChild {
  switch (block.type) {
    case 'text':
      return <p class={block.tone === 'calm' ? 'as-typed muted' : 'as-typed'}>{withCommands(block.text)}</p>;
    case 'message':
      return (
        <div class={block.label ? 'request' : 'card'}>
          {block.label && <small>{block.label}</small>}
          <Markdown text={block.text} />
        </div>
      );
    case 'verbatim':
      return <Verbatim text={block.text} />;
    case 'link':
      return (
        <a class="button" href={block.path}>
          {block.label}
        </a>
      );
    case 'way':
      return block.by === 'pane' && <p class="notice">{paneWords(block)}</p>;
    case 'ask':
    case 'dialog':
      return null;
  }
}
