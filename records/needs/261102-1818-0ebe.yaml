id: "261102-1818-0ebe"
createdAt: "2026-11-02T09:18:42.000Z"
pane:
  host: desk
  paneId: "%0"
  loc: no-tmux
  sessionId: orders
  cwd: /home/dev/shop
  stampedAt: "2026-11-02T09:18:42.000Z"
kind: irreversible
level: blocking
title: Drop the fax column?
why: Nothing has read it for two years.
reversible: false
impact: high
options:
  - key: "y"
    label: Drop it
    consequence: The stored numbers are gone for good
  - key: "n"
    label: Keep it
    consequence: One dead column stays
recommendation: "y"
default: ""
decideBy: ""
evidence:
  files:
    - path: /home/dev/shop/migrations/002-drop-fax.sql
      diff: |
        --- /dev/null
        +++ /home/dev/shop/migrations/002-drop-fax.sql
        @@ -0,0 +1,1 @@
        +ALTER TABLE orders DROP COLUMN fax;
      before: ""
      after: ec966387ec3d9b5a89f4ffa0413e4fa68e937d351bf843015c8c3d6a7d129a3a
  note: "312 of 90,000 orders have a value. Backups keep them for 30 days."
  notPlain: migrations/002-drop-fax.sql is a migration
seenAt: ""
withdrawnAt: ""
project: shop
checkout:
  root: /home/dev/shop
revision: 1
stamp:
  at: "2026-11-02T09:18:42.000Z"
  host: desk
  by: agent
  vector:
    desk-181b3f: 1
  hash: "0843aa3797bc1320"
