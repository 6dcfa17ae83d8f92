id: "270102-1741-7f20-b325c674dc35"
need: "270102-1741-7f20"
needCreatedAt: "2027-01-02T08:41:31.620Z"
digest: "38f0f0806924eab4cb58e69d"
key: ""
note: ""
hold: true
by: person
at: "2027-01-02T08:41:31.712Z"
host: desk
sessionId: ""
inSight:
  - "270102-1741-7f20-7fc1ab246c62"
releases: true
warningMs: 900000
