// A browser may refuse storage, or have none left. A value then lasts as long as the tab.
const inTab = new Map<string, string>();

export function stored(key: string): string {
  try {
    return inTab.get(key) ?? localStorage.getItem(`needs.${key}`) ?? '';
  } catch {
    return '';
  }
}

/** An empty value removes the key. */
export function store(key: string, value: string): void {
  try {
    if (value === '') localStorage.removeItem(`needs.${key}`);
    else localStorage.setItem(`needs.${key}`, value);
    inTab.delete(key);
  } catch {
    inTab.set(key, value);
  }
}
