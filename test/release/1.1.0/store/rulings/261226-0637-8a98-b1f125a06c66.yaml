id: "261226-0637-8a98-b1f125a06c66"
need: "261226-0637-8a98"
needCreatedAt: "2026-12-25T21:37:33.996Z"
digest: snooze
key: ""
note: ""
hold: true
by: person
at: "2026-12-25T21:37:34.407Z"
host: desk
sessionId: ""
inSight:
  - "261226-0637-8a98-4612e17b21b7"
  - "261226-0637-8a98-b000f2e408bc"
until: "2026-12-25T23:37:34.387Z"
of: "38f0f0806924eab4cb58e69d"
warningMs: 900000
type: snooze
