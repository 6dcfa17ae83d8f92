const FIELDS = 'textarea, select, input:not([type=checkbox], [type=radio])';

function press(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.target instanceof HTMLElement && event.target.matches(FIELDS)) {
    if (event.key === 'Escape') event.target.blur();
    return;
  }
  const controls = [...document.querySelectorAll<HTMLElement>('[aria-keyshortcuts]')];
  const control = controls.find((each) => each.getAttribute('aria-keyshortcuts')?.split(' ').includes(event.key));
  if (!control) return;
  event.preventDefault();
  // What a key acts on must be in sight, and so must a question that it raises.
  control.closest('details > :not(summary)')?.parentElement?.setAttribute('open', '');
  control.focus();
  if (!control.matches(FIELDS)) control.click();
}

/** A key does what a tap does on the first control that names it in `aria-keyshortcuts`, under the same guards. */
export function listenForKeys(): void {
  addEventListener('keydown', press);
}
