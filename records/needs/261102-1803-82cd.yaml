id: "261102-1803-82cd"
createdAt: "2026-11-02T09:03:07.000Z"
pane:
  host: desk
  paneId: "%0"
  loc: no-tmux
  sessionId: checkout
  cwd: /home/dev/shop
  stampedAt: "2026-11-02T09:03:07.000Z"
kind: edit
level: blocking
title: Raise the pool size to 20?
why: Checkout times out at peak, with all ten connections busy.
reversible: true
impact: low
options:
  - key: "y"
    label: Raise it
    consequence: Twice the connections on the database
  - key: "n"
    label: Leave it
    consequence: Time-outs go on
recommendation: "y"
default: ""
decideBy: ""
evidence:
  files:
    - path: /home/dev/shop/db.ts
      diff: |
        @@ -1,4 +1,4 @@
         export const pool = {
        -  size: 10,
        +  size: 20,
           idleSeconds: 30,
         };
      before: "56fa33243e88d1da17e5ab120eceeea3ce8bb41273fd98bef9897a65d2adb7e2"
      after: "75910b57bc2681039cbe84b50e4455e7dd1ddba37f0a24e80ccc87624b296129"
  note: ""
seenAt: "2026-11-02T09:09:21.000Z"
withdrawnAt: ""
project: shop
checkout:
  root: /home/dev/shop
seenRuling: "261102-1803-82cd-f167f7eb3ae7"
revision: 2
stamp:
  at: "2026-11-02T09:09:21.000Z"
  host: desk
  by: agent
  vector:
    desk-181b3f: 2
  hash: e2ccbed3e1e4ff75
