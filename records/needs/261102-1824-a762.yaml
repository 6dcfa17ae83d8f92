id: "261102-1824-a762"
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
revision: 1
stamp:
  at: "2026-11-02T09:24:56.000Z"
  host: desk
  by: agent
  vector:
    desk-c6b177: 1
  hash: "2f6be1b85c2502f6"
