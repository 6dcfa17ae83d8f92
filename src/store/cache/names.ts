// A listing is kept as one text, with a "/" between its names, and searched without being split.

export function namesIn(listing: string): string[] {
  return listing === '' ? [] : listing.split('/');
}

function around(listing: string, at: number): [start: number, end: number] {
  const end = listing.indexOf('/', at);
  return [listing.lastIndexOf('/', at - 1) + 1, end < 0 ? listing.length : end];
}

export function namesHolding(listing: string, text: string): string[] {
  const found: string[] = [];
  for (let at = listing.indexOf(text); at >= 0; ) {
    const [start, end] = around(listing, at);
    found.push(listing.slice(start, end));
    at = listing.indexOf(text, end + 1);
  }
  return found;
}

/** The names of a sorted listing that begin with `prefix`, by binary search. */
export function namesFrom(listing: string, prefix: string): string[] {
  let low = 0;
  for (let high = listing.length; low < high; ) {
    const [start, end] = around(listing, (low + high) >> 1);
    if (listing.slice(start, end) < prefix) low = end + 1;
    else high = start;
  }
  const found: string[] = [];
  while (low < listing.length && listing.startsWith(prefix, low)) {
    const [, end] = around(listing, low);
    found.push(listing.slice(low, end));
    low = end + 1;
  }
  return found;
}
