id: "261102-1834-8b88"
createdAt: "2026-11-02T09:34:17.000Z"
pane:
  host: laptop
  paneId: "%0"
  loc: no-tmux
  sessionId: import
  cwd: /home/dev/shop
  stampedAt: "2026-11-02T09:34:17.000Z"
kind: quota
level: blocking
title: Ask for a higher geocoding limit?
why: The address import has stalled.
reversible: true
impact: low
options:
  - key: "y"
    label: Go ahead
    consequence: The import ends today
  - key: "n"
    label: Do not
    consequence: The import takes a week
recommendation: "y"
default: ""
decideBy: ""
evidence:
  files: []
  note: Hit the limit of 2500 requests a day.
seenAt: ""
withdrawnAt: "2026-11-02T09:37:24.000Z"
project: shop
checkout:
  root: /home/dev/shop
revision: 2
stamp:
  at: "2026-11-02T09:37:24.000Z"
  host: laptop
  by: agent
  vector:
    laptop-181b3f: 2
  hash: dcbc5f3dcbb0b146
