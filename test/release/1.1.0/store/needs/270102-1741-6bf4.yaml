id: "270102-1741-6bf4"
createdAt: "2027-01-02T08:41:31.985Z"
pane:
  host: desk
  paneId: "%0"
  loc: no-tmux
  sessionId: s1
  cwd: /tmp/needs-test-TgDeLK/project
  stampedAt: "2027-01-02T08:41:31.985Z"
kind: edit
level: blocking
title: Raise both cache sizes?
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
    - path: /tmp/needs-test-TgDeLK/project/cache-a.ts
      diff: |
        @@ -1,1 +1,1 @@
        -const size = 10;
        +const size = 20;
      before: ad6ca9fc6438ae3ec6633acce52d64cea7efa2f4fccc773ffe69a46998314115
      after: d5371885ab2ad5d7efdd0cda1c55e476562f6a310a3542e963c8af34ba9c7b9d
    - path: /tmp/needs-test-TgDeLK/project/cache-b.ts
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
  root: /tmp/needs-test-TgDeLK/project
revision: 1
stamp:
  at: "2027-01-02T08:41:31.985Z"
  host: desk
  by: agent
  vector:
    desk-c4cdcb: 1
  hash: f5856a5fcee9a55b
