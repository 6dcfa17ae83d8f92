id: "270102-1741-6fcc"
createdAt: "2027-01-02T08:41:31.258Z"
pane:
  host: desk
  paneId: "%0"
  loc: no-tmux
  sessionId: s1
  cwd: /tmp/needs-test-TgDeLK/project
  stampedAt: "2027-01-02T08:41:31.258Z"
kind: choice
level: blocking
title: Limit pages to 200?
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
default: ""
decideBy: ""
evidence:
  files: []
  note: |-
    Tried both in staging.

    [picture] graph.png image/png sha256:02a3e298f1533f62558c58e4c70edcab9af5a50d62d925fd5390942020fb0fb8
    [link] https://example.com/
seenAt: ""
withdrawnAt: ""
project: project
checkout:
  root: /tmp/needs-test-TgDeLK/project
seenComments:
  - "270102-1741-6fcc-b0773893c532"
key: pages
amended:
  at: "2027-01-02T08:41:31.522Z"
  count: 1
  changes:
    - field: title
      from: Limit pages to 500?
      to: Limit pages to 200?
      at: "2027-01-02T08:41:31.522Z"
lastEdit:
  at: "2027-01-02T08:41:31.526Z"
  writer: desk-c4cdcb
  revision: 3
revision: 3
stamp:
  at: "2027-01-02T08:41:31.526Z"
  host: desk
  by: agent
  vector:
    desk-c4cdcb: 3
  hash: a3cc242da54508c8
