id: "270102-1741-0286"
createdAt: "2027-01-02T08:41:32.214Z"
pane:
  host: desk
  paneId: "%0"
  loc: no-tmux
  sessionId: s1
  cwd: /tmp/needs-test-TgDeLK/project
  stampedAt: "2027-01-02T08:41:32.214Z"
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
decideBy: "2027-01-02T08:40:32.235Z"
evidence:
  files: []
  note: Tried both in staging.
seenAt: ""
withdrawnAt: ""
project: project
checkout:
  root: /tmp/needs-test-TgDeLK/project
lastEdit:
  at: "2027-01-02T08:41:32.215Z"
  writer: hand-0ad7b4af
  revision: 2
revision: 2
stamp:
  at: "2027-01-02T08:41:32.215Z"
  host: desk
  by: hand
  vector:
    desk-c4cdcb: 1
    hand-0ad7b4af: 2
  hash: fac30b1c9a985891
