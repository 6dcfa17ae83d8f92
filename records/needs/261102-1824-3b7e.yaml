id: "261102-1824-3b7e"
createdAt: "2026-11-02T09:24:56.000Z"
pane:
  host: desk
  paneId: "%0"
  loc: no-tmux
  sessionId: orders
  cwd: /home/dev/shop
  stampedAt: "2026-11-02T09:24:56.000Z"
kind: choice
level: optional
title: Page by cursor or offset?
why: The orders list is too long for one reply.
reversible: true
impact: low
options:
  - key: a
    label: Cursor
    consequence: Steady speed, but no jump to page 40
  - key: b
    label: Offset
    consequence: Any page, but late ones are slow
recommendation: a
default: a
decideBy: "2026-11-02T13:24:56.000Z"
evidence:
  files: []
  note: "Timed both on 90,000 rows: 3 ms against 410 ms for the last page."
seenAt: ""
withdrawnAt: ""
project: shop
checkout:
  root: /home/dev/shop
revision: 1
stamp:
  at: "2026-11-02T09:24:56.000Z"
  host: desk
  by: agent
  vector:
    desk-181b3f: 1
  hash: "0e6f527ba5b443e8"
