id: "270102-1741-7f20"
createdAt: "2027-01-02T08:41:31.620Z"
pane:
  host: desk
  paneId: "%0"
  loc: no-tmux
  sessionId: s1
  cwd: /tmp/needs-test-TgDeLK/project
  stampedAt: "2027-01-02T08:41:31.620Z"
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
decideBy: "2027-01-02T09:41:31.620Z"
evidence:
  files: []
  note: Tried both in staging.
seenAt: ""
withdrawnAt: ""
project: project
checkout:
  root: /tmp/needs-test-TgDeLK/project
revision: 1
stamp:
  at: "2027-01-02T08:41:31.620Z"
  host: desk
  by: agent
  vector:
    desk-c4cdcb: 1
  hash: "65c5e9da38678994"
