// Where each thing is on the web page. Notices link there too.

export function needPath(id: string): string {
  return `#/need/${id}`;
}

export function dialogPath(id: string): string {
  return `#/dialog/${id}`;
}

export function sessionPath({ host, id }: { host: string; id: string }): string {
  return `#/session/${encodeURIComponent(host)}/${encodeURIComponent(id)}`;
}

/** A dialog by when it opened, as its id changes when its hook begins to wait. */
export function waitPath(session: { host: string; id: string }, since: string): string {
  return `${sessionPath(session)}/${Date.parse(since)}`;
}
