id: "270102-1741-7f20-bc076e84f4e3"
need: "270102-1741-7f20"
needCreatedAt: "2027-01-02T08:41:31.620Z"
digest: snooze
key: ""
note: ""
hold: true
by: person
at: "2027-01-02T08:41:31.788Z"
host: desk
sessionId: ""
inSight:
  - "270102-1741-7f20-7fc1ab246c62"
  - "270102-1741-7f20-b325c674dc35"
until: "2027-01-02T10:41:31.780Z"
of: "38f0f0806924eab4cb58e69d"
warningMs: 900000
type: snooze
