id: "261102-1828-7b01"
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
project: shop
checkout:
  root: /home/dev/shop
revision: 1
stamp:
  at: "2026-11-02T09:28:03.000Z"
  host: laptop
  by: agent
  vector:
    laptop-181b3f: 1
  hash: "1c319cb6dd89404f"
