id: "261226-0637-15ec-12bf1c438369"
need: "261226-0637-15ec"
needCreatedAt: "2026-12-25T21:37:33.077Z"
digest: comment
key: ""
note: Why not 100?
hold: true
by: person
at: "2026-12-25T21:37:33.292Z"
host: desk
sessionId: ""
of: a069bade01cc3fd8b91f456e
type: comment
