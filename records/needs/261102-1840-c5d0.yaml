id: "261102-1840-c5d0"
createdAt: "2026-11-02T09:40:31.000Z"
pane:
  host: laptop
  paneId: "%0"
  loc: no-tmux
  sessionId: tax
  cwd: /home/dev/shop
  stampedAt: "2026-11-02T09:40:31.000Z"
kind: constraint
level: blocking
title: Deploy the tax fix in the freeze?
why: Totals are a cent off.
reversible: true
impact: medium
options:
  - key: "y"
    label: Go ahead
    consequence: One exception to the freeze
  - key: "n"
    label: Do not
    consequence: Totals stay wrong until Monday
recommendation: "y"
default: ""
decideBy: ""
evidence:
  files: []
  note: The release policy forbids deploys this week.
seenAt: ""
withdrawnAt: ""
project: shop
checkout:
  root: /home/dev/shop
revision: 1
stamp:
  at: "2026-11-02T09:40:31.000Z"
  host: laptop
  by: agent
  vector:
    laptop-181b3f: 1
  hash: "1143a51bcf2bb17e"
