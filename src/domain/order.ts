/** Orders by each key in turn. Text compares by code unit, so every machine and locale agrees. */
export function by<T>(...keys: ((value: T) => string | number)[]): (a: T, b: T) => number {
  return (a, b) => {
    for (const key of keys) {
      const left = key(a);
      const right = key(b);
      if (left !== right) return left < right ? -1 : 1;
    }
    return 0;
  };
}

export function greater<T>(a: T, b: T, compare: (a: T, b: T) => number): T {
  return compare(a, b) >= 0 ? a : b;
}
