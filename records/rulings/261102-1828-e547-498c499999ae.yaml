id: "261102-1828-e547-498c499999ae"
need: "261102-1828-e547"
needCreatedAt: "2026-11-02T09:28:03.000Z"
digest: "87133044b44b8bafe847ecbe"
key: ""
note: After the budget is set.
hold: true
by: person
at: "2026-11-02T09:31:10.000Z"
host: laptop
sessionId: ""
