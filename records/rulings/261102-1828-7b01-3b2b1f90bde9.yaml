id: "261102-1828-7b01-3b2b1f90bde9"
need: "261102-1828-7b01"
needCreatedAt: "2026-11-02T09:28:03.000Z"
digest: "87133044b44b8bafe847ecbe"
key: ""
note: After the budget is set.
hold: true
by: person
at: "2026-11-02T09:31:10.000Z"
host: laptop
sessionId: ""
inSight: []
