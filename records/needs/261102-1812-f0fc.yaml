id: "261102-1812-f0fc"
createdAt: "2026-11-02T09:12:28.000Z"
pane:
  host: desk
  paneId: "%0"
  loc: no-tmux
  sessionId: reports
  cwd: /home/dev/shop
  stampedAt: "2026-11-02T09:12:28.000Z"
kind: schema
level: blocking
title: Index orders by total?
why: The report scans every row.
reversible: true
impact: medium
options:
  - key: "y"
    label: Go ahead
    consequence: Slower writes
  - key: "n"
    label: Do not
    consequence: Slow reports
recommendation: "y"
default: ""
decideBy: ""
evidence:
  files:
    - path: /home/dev/shop/migrations/003-total.sql
      diff: |
        --- /dev/null
        +++ /home/dev/shop/migrations/003-total.sql
        @@ -0,0 +1,1 @@
        +CREATE INDEX by_total ON orders (total);
      before: ""
      after: "237e19a077b82b3b79868690d732bac7b3f4a5e8016f0ed027107f3ba4d19ba9"
  note: ""
  notPlain: migrations/003-total.sql is a migration
seenAt: ""
withdrawnAt: ""
project: shop
checkout:
  root: /home/dev/shop
revision: 1
stamp:
  at: "2026-11-02T09:12:28.000Z"
  host: desk
  by: agent
  vector:
    desk-181b3f: 1
  hash: "723d3ad793fd3cf6"
