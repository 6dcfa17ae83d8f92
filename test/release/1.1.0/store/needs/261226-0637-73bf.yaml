id: "261226-0637-73bf"
createdAt: "2026-12-25T21:37:35.514Z"
pane:
  host: desk
  paneId: "%0"
  loc: no-tmux
  sessionId: s1
  cwd: /tmp/needs-test-V8Vn1O/project
  stampedAt: "2026-12-25T21:37:35.514Z"
kind: choice
level: optional
title: Page by cursor?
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
decideBy: "2026-12-25T21:36:35.568Z"
evidence:
  files: []
  note: Tried both in staging.
seenAt: ""
withdrawnAt: ""
project: project
checkout:
  root: /tmp/needs-test-V8Vn1O/project
lastEdit:
  at: "2026-12-25T21:37:35.515Z"
  writer: hand-05b4214d
  revision: 2
revision: 2
stamp:
  at: "2026-12-25T21:37:35.515Z"
  host: desk
  by: hand
  vector:
    desk-cbb6a0: 1
    hand-05b4214d: 2
  hash: c5905ffc2e61232d
