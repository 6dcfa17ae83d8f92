id: "261102-1828-30e3"
createdAt: "2026-11-02T09:28:03.000Z"
pane:
  host: laptop
  paneId: "%0"
  loc: no-tmux
  sessionId: builds
  cwd: /home/dev/shop
  stampedAt: "2026-11-02T09:28:03.000Z"
kind: spend
level: blocking
title: Buy a larger CI runner?
why: Builds run out of memory.
reversible: false
impact: high
options:
  - key: "y"
    label: Go ahead
    consequence: One more bill
  - key: "n"
    label: Do not
    consequence: Builds are retried by hand
recommendation: "y"
default: ""
decideBy: ""
evidence:
  files: []
  note: "$40 a month."
seenAt: ""
withdrawnAt: ""
revision: 1
stamp:
  at: "2026-11-02T09:28:03.000Z"
  host: laptop
  by: agent
  vector:
    laptop-c6b177: 1
  hash: cf8a26856029a273
