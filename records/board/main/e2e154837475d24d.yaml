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
  writer: desk-181b3f
  revision: 1
  popped: 0
revision: 1
stamp:
  at: "2026-11-02T14:49:52.000Z"
  host: desk
  by: user
  vector:
    desk-181b3f: 1
  hash: "9adde21f8ee36187"
