import { useEffect } from 'preact/hooks';

function cards(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>('a.card')];
}

export function focusCard(at: number): void {
  const card = cards().at(at);
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: 'nearest' });
}

function move({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent): void {
  const isTyping = target instanceof Element && target.matches('textarea, select, input:not([type=checkbox])');
  if (isTyping || ctrlKey || metaKey || altKey) return;
  const all = cards();
  const at = all.findIndex((card) => card.parentElement?.contains(document.activeElement));
  // With no card in focus, start at what is on the screen.
  const inSight = (): number => all.findIndex((card) => card.getBoundingClientRect().top >= 0);
  if (key === 'j') focusCard(at < 0 ? inSight() : at + 1);
  if (key === 'k') focusCard(at < 0 ? inSight() : Math.max(0, at - 1));
  if (key === 'g') focusCard(0);
  if (key === 'G') focusCard(-1);
}

/** The terminal inbox's keys move the focus among a list's cards, which are links and so open on Enter. */
export function useCardKeys(): void {
  useEffect(() => {
    addEventListener('keydown', move);
    return () => removeEventListener('keydown', move);
  }, []);
}
