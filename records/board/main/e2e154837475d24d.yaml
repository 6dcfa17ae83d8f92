board: main
key: goal
value: Ship the new checkout
pushed: []
about: What this week is for
whose: user
by: user
dropped: false
placedAt: "2026-11-02T14:49:52.000Z"
put:
  at: "2026-11-02T14:49:52.000Z"
  writer: desk-c6b177
  revision: 1
  popped: 0
revision: 1
stamp:
  at: "2026-11-02T14:49:52.000Z"
  host: desk
  by: user
  vector:
    desk-c6b177: 1
  hash: b581e5d7246be907
