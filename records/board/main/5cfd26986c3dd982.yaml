board: main
key: progress
value: "3 of 8 pages"
pushed: []
about: ""
whose: flow
by: flow
dropped: false
placedAt: "2026-11-02T14:52:59.000Z"
put:
  at: "2026-11-02T14:52:59.000Z"
  writer: desk-c6b177
  revision: 1
  popped: 0
revision: 1
stamp:
  at: "2026-11-02T14:52:59.000Z"
  host: desk
  by: flow
  vector:
    desk-c6b177: 1
  hash: "852f9de883445984"
