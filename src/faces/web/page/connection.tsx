// What the page says about its link to the server: the token, and writes that wait for a hook.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type Fleet, offerLink } from './fleet';
import { sayDone } from './kit/done-bar';
import { stored } from './kit/memory';
import { type Failure, news } from './server';

function LinkField(): JSX.Element {
  const [text, setText] = useState('');
  const [isNoLink, setNoLink] = useState(false);
  const submit = (event: Event): void => {
    event.preventDefault();
    const isLink = offerLink(text);
    setNoLink(!isLink);
    if (isLink) setText('');
  };
  return (
    <form class="link-field" onSubmit={submit}>
      <label>
        Paste the link
        <input
          value={text}
          inputMode="url"
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      <button type="submit" class="primary">
        Use it
      </button>
      {isNoLink && <p role="alert">That is not the whole link: it ends in “#token=” and a long code.</p>}
    </form>
  );
}

function WhyNot({ whyNotTaken }: Fleet): JSX.Element | null {
  return whyNotTaken ? (
    <p class="notice" role="alert">
      {whyNotTaken}
    </p>
  ) : null;
}

/** In place of the page, while this browser has no token that works. */
export function SignIn(fleet: Fleet): JSX.Element {
  return (
    <main class="narrow">
      <h1>{stored('token') ? 'This link no longer works.' : 'This browser needs the link.'}</h1>
      <p>
        Without one that works, this page cannot tell whether anything needs you. On your computer,{' '}
        <code>needs serve</code> prints the link, also while the server is running.
      </p>
      <LinkField />
      <WhyNot {...fleet} />
      <p class="muted">A page on the Home Screen has a memory of its own, and needs the link once too.</p>
    </main>
  );
}

function HookDeciding(): JSX.Element {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const wait = (event: Event): void => {
      const { hash } = location;
      setCount((old) => old + 1);
      (event as CustomEvent<Promise<unknown>>).detail
        // The control that would show the error has gone with its view.
        .catch(({ message, hint }: Failure) => location.hash !== hash && sayDone({ text: `${message} ${hint}` }))
        .finally(() => setCount((old) => old - 1));
    };
    news.addEventListener('deciding', wait);
    return () => news.removeEventListener('deciding', wait);
  }, []);
  return (
    <div class="deciding" role="status">
      {count > 0 && <p>A hook is still deciding on your change.</p>}
    </div>
  );
}

/** Above every view. */
export function ConnectionNotices(fleet: Fleet): JSX.Element {
  return (
    <>
      <HookDeciding />
      <WhyNot {...fleet} />
      {fleet.info && !fleet.info.capabilities.includes('write') && (
        <details class="notice read-only">
          <summary>This link is read-only. To rule, use your own.</summary>
          <p>
            Run <code>needs serve</code> yourself, in a terminal that no agent started. It prints a link that can rule,
            also while the server is running.
          </p>
          <LinkField />
        </details>
      )}
    </>
  );
}
