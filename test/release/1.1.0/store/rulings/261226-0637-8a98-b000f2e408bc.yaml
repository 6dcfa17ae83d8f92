id: "261226-0637-8a98-b000f2e408bc"
need: "261226-0637-8a98"
needCreatedAt: "2026-12-25T21:37:33.996Z"
digest: "38f0f0806924eab4cb58e69d"
key: ""
note: ""
hold: true
by: person
at: "2026-12-25T21:37:34.217Z"
host: desk
sessionId: ""
inSight:
  - "261226-0637-8a98-4612e17b21b7"
releases: true
warningMs: 900000
