// A finger that is already on its way must not hit something else. So a control that has just appeared, moved or
// changed its words takes no tap. This covers every control of the page, and the keys too, which click them.

const CONTROLS = 'button, input[type=checkbox], input[type=radio]';
/** Longer than the gap in a double tap. */
const PAUSE_MS = 500;
const SLACK_PX = 8;

interface Place {
  label: string;
  left: number;
  onScreen: number;
  onPage: number;
}

const lastSeen = new WeakMap<Element, Place>();
const timers = new WeakMap<Element, ReturnType<typeof setTimeout>>();

function pause(control: Element): void {
  clearTimeout(timers.get(control));
  control.setAttribute('aria-disabled', 'true');
  const timer = setTimeout(() => control.removeAttribute('aria-disabled'), PAUSE_MS);
  timers.set(control, timer);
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
    if (differs(lastSeen.get(control), now)) pause(control);
    lastSeen.set(control, now);
  }
}

function turnAway(event: Event): void {
  const control = event.target instanceof Element && event.target.closest('[aria-disabled=true]');
  if (!control) return;
  event.preventDefault();
  event.stopPropagation();
  // A third and a fourth tap of one flurry are turned away too.
  pause(control);
}

/** A browser clicks the button in focus again and again while Enter is kept down, which would also confirm it. */
function ignoreHeldKey(event: KeyboardEvent): void {
  const isOnControl = event.target instanceof Element && event.target.matches(`${CONTROLS}, input`);
  if (event.repeat && event.key === 'Enter' && isOnControl) event.preventDefault();
}

export function guardTaps(): void {
  addEventListener('keydown', ignoreHeldKey, { capture: true });
  new MutationObserver(look).observe(document.body, { subtree: true, childList: true, characterData: true });
  new ResizeObserver(look).observe(document.body);
  addEventListener('click', turnAway, { capture: true });
}

const FIELDS = 'textarea, select, input:not([type=checkbox], [type=radio])';

/** A key does what a tap does on the first control that names it in `aria-keyshortcuts`, under the same guards. */
export function pressKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target instanceof HTMLElement && event.target.matches(FIELDS)) {
    if (event.key === 'Escape') event.target.blur();
    return;
  }
  const controls = [...document.querySelectorAll<HTMLElement>('[aria-keyshortcuts]')];
  const control = controls.find((each) => each.getAttribute('aria-keyshortcuts')?.split(' ').includes(event.key));
  if (!control) moveAmongCards(event.key);
  if (!control || event.repeat) return;
  event.preventDefault();
  // What a key acts on must be in sight, and so must a question that it raises.
  control.closest('details > :not(summary)')?.parentElement?.setAttribute('open', '');
  control.focus();
  if (!control.matches(FIELDS)) control.click();
}

export function cards(): HTMLAnchorElement[] {
  return [...document.querySelectorAll<HTMLAnchorElement>('a.card')];
}

export function focusCard(at: number): void {
  const card = cards().at(at);
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: 'nearest' });
}

/** The terminal inbox's keys move the focus among a list's cards, which are links and so open on Enter. */
function moveAmongCards(key: string): void {
  const all = cards();
  const at = all.findIndex((card) => card.parentElement?.contains(document.activeElement));
  // With no card in focus, start at what is on the screen.
  const inSight = (): number => all.findIndex((card) => card.getBoundingClientRect().top >= 0);
  if (key === 'j') focusCard(at < 0 ? inSight() : at + 1);
  if (key === 'k') focusCard(at < 0 ? inSight() : Math.max(0, at - 1));
  if (key === 'g') focusCard(0);
  if (key === 'G') focusCard(-1);
}
