board: main
key: todo
value: ""
pushed:
  - text: Update the changelog
    at: "2026-11-02T14:56:06.000Z"
    writer: desk-181b3f
    revision: 1
  - text: Tag the release
    at: "2026-11-02T14:59:13.000Z"
    writer: desk-181b3f
    revision: 2
about: ""
whose: both
by: user
dropped: false
placedAt: "2026-11-02T14:56:06.000Z"
put:
  at: "2026-11-02T14:56:06.000Z"
  writer: desk-181b3f
  revision: 1
  popped: 0
revision: 2
stamp:
  at: "2026-11-02T14:59:13.000Z"
  host: desk
  by: user
  vector:
    desk-181b3f: 2
  hash: "2ecd579b809b4547"
