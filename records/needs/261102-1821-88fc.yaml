id: "261102-1821-88fc"
createdAt: "2026-11-02T09:21:49.000Z"
pane:
  host: desk
  paneId: "%0"
  loc: no-tmux
  sessionId: orders
  cwd: /home/dev/shop
  stampedAt: "2026-11-02T09:21:49.000Z"
kind: credential
level: blocking
title: Log in to the registry
why: The release image cannot be pushed.
reversible: true
impact: medium
options: []
recommendation: ""
default: ""
decideBy: ""
evidence:
  files: []
  note: "Run `docker login` in any shell on this host."
seenAt: ""
withdrawnAt: ""
project: shop
checkout:
  root: /home/dev/shop
revision: 1
stamp:
  at: "2026-11-02T09:21:49.000Z"
  host: desk
  by: agent
  vector:
    desk-181b3f: 1
  hash: "473162819865c51b"
