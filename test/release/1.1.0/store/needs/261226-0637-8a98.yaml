id: "261226-0637-8a98"
createdAt: "2026-12-25T21:37:33.996Z"
pane:
  host: desk
  paneId: "%0"
  loc: no-tmux
  sessionId: s1
  cwd: /tmp/needs-test-V8Vn1O/project
  stampedAt: "2026-12-25T21:37:33.996Z"
kind: choice
level: optional
title: Sort by name?
why: Logins must outlast a deploy.
reversible: true
impact: low
options:
  - key: "y"
    label: Use Redis
    consequence: One more service to run
  - key: "n"
    label: Use Postgres
    consequence: Slightly slower requests
recommendation: "y"
default: "y"
decideBy: "2026-12-25T22:37:33.996Z"
evidence:
  files: []
  note: Tried both in staging.
seenAt: ""
withdrawnAt: ""
project: project
checkout:
  root: /tmp/needs-test-V8Vn1O/project
revision: 1
stamp:
  at: "2026-12-25T21:37:33.996Z"
  host: desk
  by: agent
  vector:
    desk-cbb6a0: 1
  hash: "218da1ee64474a7d"
