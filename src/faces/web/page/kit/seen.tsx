import type { JSX, RefObject } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Button, Notice } from './controls';

const SLACK_PX = 2;
const LEAD_PX = 80;

export interface Seen {
  ref: RefObject<HTMLDivElement>;
  isAllSeen: boolean;
  /** Scrolls to the first line that has not been on the screen. */
  showRest(): void;
}

/** Where the screen starts and ends for the reader: the bar may lie over its head, and the tabs over its foot. */
function edgesOfScreen(): [head: number, foot: number] {
  const [bar, tabs] = [document.querySelector('.done-bar'), document.querySelector('nav')];
  const isOverFoot = tabs && getComputedStyle(tabs).position === 'fixed';
  return [
    Math.max(0, bar?.getBoundingClientRect().bottom ?? 0),
    isOverFoot ? tabs.getBoundingClientRect().top : innerHeight,
  ];
}

/**
 * Whether all of an element has been on the screen, from its top down. A jump to its end leaves a gap, and does not
 * count. `isComplete` is false while the element has more to open.
 */
export function useSeen(isComplete: boolean): Seen {
  const ref = useRef<HTMLDivElement>(null);
  const seenPx = useRef(0);
  const [isAllSeen, setAllSeen] = useState(false);
  useEffect(() => {
    const element = ref.current;
    if (!element) return;
    const look = (): void => {
      const { top, height } = element.getBoundingClientRect();
      const [head, foot] = edgesOfScreen();
      if (head - top <= seenPx.current + SLACK_PX)
        seenPx.current = Math.max(seenPx.current, Math.min(height, foot - top));
      const isAll = isComplete && seenPx.current + SLACK_PX >= height;
      // Lines that were seen stay seen when a turn of the phone wraps them anew.
      if (isAll) seenPx.current = Number.POSITIVE_INFINITY;
      setAllSeen(isAll);
    };
    const sizes = new ResizeObserver(look);
    // The element also comes into view where something above it goes.
    for (const each of [element, document.body]) sizes.observe(each);
    addEventListener('scroll', look, { passive: true });
    addEventListener('resize', look);
    return () => {
      sizes.disconnect();
      removeEventListener('scroll', look);
      removeEventListener('resize', look);
    };
  }, [isComplete]);
  const showRest = (): void =>
    scrollBy(0, (ref.current?.getBoundingClientRect().top ?? 0) + seenPx.current - edgesOfScreen()[0] - LEAD_PX);
  return { ref, isAllSeen, showRest };
}

export function UnseenNotice({ seen }: { seen: Seen }): JSX.Element | null {
  if (seen.isAllSeen) return null;
  return (
    <Notice text="Some of it has not been on your screen, so you cannot say yes to it yet.">
      <Button label="Show it" act={seen.showRest} />
    </Notice>
  );
}
