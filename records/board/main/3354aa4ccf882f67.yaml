board: main
key: todo
value: ""
pushed:
  - text: Update the changelog
    at: "2026-11-02T14:56:06.000Z"
    writer: desk-889af4
    revision: 1
  - text: Tag the release
    at: "2026-11-02T14:59:13.000Z"
    writer: desk-889af4
    revision: 2
about: ""
whose: both
by: user
dropped: false
placedAt: "2026-11-02T14:56:06.000Z"
put:
  at: "2026-11-02T14:56:06.000Z"
  writer: desk-889af4
  revision: 1
  popped: 0
revision: 2
stamp:
  at: "2026-11-02T14:59:13.000Z"
  host: desk
  by: user
  vector:
    desk-889af4: 2
  hash: a0fbe43d8b84caf6
