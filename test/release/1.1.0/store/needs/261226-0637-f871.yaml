id: "261226-0637-f871"
createdAt: "2026-12-25T21:37:34.533Z"
pane:
  host: desk
  paneId: "%0"
  loc: no-tmux
  sessionId: s1
  cwd: /tmp/needs-test-V8Vn1O/project
  stampedAt: "2026-12-25T21:37:34.533Z"
kind: edit
level: blocking
title: Raise both pool sizes?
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
  files:
    - path: /tmp/needs-test-V8Vn1O/project/pool-a.ts
      diff: |
        @@ -1,1 +1,1 @@
        -const size = 10;
        +const size = 20;
      before: ad6ca9fc6438ae3ec6633acce52d64cea7efa2f4fccc773ffe69a46998314115
      after: d5371885ab2ad5d7efdd0cda1c55e476562f6a310a3542e963c8af34ba9c7b9d
    - path: /tmp/needs-test-V8Vn1O/project/pool-b.ts
      diff: |
        @@ -1,1 +1,1 @@
        -const size = 10;
        +const size = 20;
      before: ad6ca9fc6438ae3ec6633acce52d64cea7efa2f4fccc773ffe69a46998314115
      after: d5371885ab2ad5d7efdd0cda1c55e476562f6a310a3542e963c8af34ba9c7b9d
  note: ""
seenAt: ""
withdrawnAt: ""
project: project
checkout:
  root: /tmp/needs-test-V8Vn1O/project
revision: 1
stamp:
  at: "2026-12-25T21:37:34.533Z"
  host: desk
  by: agent
  vector:
    desk-cbb6a0: 1
  hash: "0e141f2c49fb5142"
