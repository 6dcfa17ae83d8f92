// The search for secrets builds its tables as it loads, which costs a millisecond. What a tool's hook imports must
// reach it through here, as that hook nearly never has a text to search.

export function secrets(): typeof import('./secrets') {
  return require('./secrets');
}

export function masks(): typeof import('./masks') {
  return require('./masks');
}
