// A configured http address may have `user:password@`. That is sent as basic auth, and is shown and stored nowhere.

/** It runs to the last `@`, as a password may have been typed with a bare `@`, `/` or `#`. A port is no password. */
const LOGIN = /(?<=https?:\/\/)(?:[^/]*|[^/:[]*:(?!\d+\/).*)@/i;

export function withoutLogin(url: string): string {
  return url.replace(LOGIN, '');
}

export function withLoginMasked(url: string): string {
  return url.replace(LOGIN, '[redacted]@');
}

/** The bytes of `user:password`, percent-decoded. A `%` that starts no escape stands for itself. */
export function loginIn(url: string): Buffer | undefined {
  const login = LOGIN.exec(url)?.[0].slice(0, -1);
  if (!login) return undefined;
  const parts = (login.includes(':') ? login : `${login}:`).split(/%([\da-f]{2})/i);
  return Buffer.concat(parts.map((part, at) => Buffer.from(part, at % 2 === 1 ? 'hex' : 'utf8')));
}
