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
  writer: desk-181b3f
  revision: 1
  popped: 0
revision: 1
stamp:
  at: "2026-11-02T14:52:59.000Z"
  host: desk
  by: flow
  vector:
    desk-181b3f: 1
  hash: e871fd27f6101f5c
