id: "261226-0637-15ec-d6ed0901ccb0"
need: "261226-0637-15ec"
needCreatedAt: "2026-12-25T21:37:33.077Z"
digest: comment
key: ""
note: The export needs more.
hold: true
by: agent
at: "2026-12-25T21:37:33.550Z"
host: desk
sessionId: s1
of: a069bade01cc3fd8b91f456e
type: comment
