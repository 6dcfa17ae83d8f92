// A finger that is already on its way must not hit something else. So a control that has just appeared, moved or
// changed its words takes no tap. This covers every control of the page, and the keys too, which click them.

const CONTROLS = 'button, input[type=checkbox], input[type=radio]';
/** Longer than the gap in a double tap. */
const SETTLE_MS = 500;
const SLACK_PX = 8;

interface Place {
  label: string;
  left: number;
  onScreen: number;
  onPage: number;
}

const lastSeen = new WeakMap<Element, Place>();
const timers = new WeakMap<Element, ReturnType<typeof setTimeout>>();

function unsettle(control: Element): void {
  clearTimeout(timers.get(control));
  control.setAttribute('aria-disabled', 'true');
  timers.set(
    control,
    setTimeout(() => control.removeAttribute('aria-disabled'), SETTLE_MS),
  );
}

/** Scrolling changes only one of the two heights, whether the control goes with the page or is fixed. */
function differs(before: Place | undefined, now: Place): boolean {
  if (!before || before.label !== now.label) return true;
  const isFar = (key: 'left' | 'onScreen' | 'onPage'): boolean => Math.abs(before[key] - now[key]) > SLACK_PX;
  return isFar('left') || (isFar('onScreen') && isFar('onPage'));
}

/** A count in a label may tick without making it another control. */
function placeOf(control: Element): Place {
  const { left, top } = control.getBoundingClientRect();
  return { label: (control.textContent ?? '').replace(/\d+/g, ''), left, onScreen: top, onPage: top + scrollY };
}

function look(): void {
  const places = [...document.querySelectorAll(CONTROLS)].map((control) => [control, placeOf(control)] as const);
  for (const [control, now] of places) {
    if (differs(lastSeen.get(control), now)) unsettle(control);
    lastSeen.set(control, now);
  }
}

function turnAway(event: Event): void {
  const control = event.target instanceof Element && event.target.closest('[aria-disabled=true]');
  if (!control) return;
  event.preventDefault();
  event.stopPropagation();
  // A third and a fourth tap of one flurry are turned away too.
  unsettle(control);
}

export function guardTaps(): void {
  new MutationObserver(look).observe(document.body, { subtree: true, childList: true, characterData: true });
  new ResizeObserver(look).observe(document.body);
  addEventListener('click', turnAway, { capture: true });
}
