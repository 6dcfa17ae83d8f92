import type { RefObject } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

const SLACK_PX = 2;
const LEAD_PX = 80;

export interface Seen {
  ref: RefObject<HTMLDivElement>;
  isAllSeen: boolean;
  /** Scrolls to the first line that has not been on the screen. */
  showRest(): void;
}

/** Where the screen ends for the reader: the tabs and the bar may lie over its foot. */
function footOfScreen(): number {
  const covers = [...document.querySelectorAll('nav, .done-bar')].filter(
    (each) => getComputedStyle(each).position === 'fixed',
  );
  return Math.min(innerHeight, ...covers.map((each) => each.getBoundingClientRect().top));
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
      if (-top <= seenPx.current + SLACK_PX)
        seenPx.current = Math.max(seenPx.current, Math.min(height, footOfScreen() - top));
      const isAll = isComplete && seenPx.current + SLACK_PX >= height;
      // Lines that were seen stay seen when a turn of the phone wraps them anew.
      if (isAll) seenPx.current = Number.POSITIVE_INFINITY;
      setAllSeen(isAll);
    };
    const sizes = new ResizeObserver(look);
    sizes.observe(element);
    addEventListener('scroll', look, { passive: true });
    addEventListener('resize', look);
    return () => {
      sizes.disconnect();
      removeEventListener('scroll', look);
      removeEventListener('resize', look);
    };
  }, [isComplete]);
  const showRest = (): void => scrollBy(0, (ref.current?.getBoundingClientRect().top ?? 0) + seenPx.current - LEAD_PX);
  return { ref, isAllSeen, showRest };
}
