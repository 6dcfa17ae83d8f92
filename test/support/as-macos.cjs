// Preloaded into a process, it makes that process take the system for macOS, on which the local network has no route.
Object.defineProperty(process, 'platform', { value: 'darwin' });
globalThis.fetch = async () => {
  throw new TypeError('fetch failed', { cause: Object.assign(new Error('no route'), { code: 'EHOSTUNREACH' }) });
};
