id: "261226-0637-15ec"
createdAt: "2026-12-25T21:37:33.077Z"
pane:
  host: desk
  paneId: "%0"
  loc: no-tmux
  sessionId: s1
  cwd: /tmp/needs-test-V8Vn1O/project
  stampedAt: "2026-12-25T21:37:33.077Z"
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
  root: /tmp/needs-test-V8Vn1O/project
seenComments:
  - "261226-0637-15ec-12bf1c438369"
key: pages
amended:
  at: "2026-12-25T21:37:33.754Z"
  count: 1
  changes:
    - field: title
      from: Limit pages to 500?
      to: Limit pages to 200?
      at: "2026-12-25T21:37:33.754Z"
lastEdit:
  at: "2026-12-25T21:37:33.763Z"
  writer: desk-cbb6a0
  revision: 3
revision: 3
stamp:
  at: "2026-12-25T21:37:33.763Z"
  host: desk
  by: agent
  vector:
    desk-cbb6a0: 3
  hash: f4a1205eb0ab58b4
