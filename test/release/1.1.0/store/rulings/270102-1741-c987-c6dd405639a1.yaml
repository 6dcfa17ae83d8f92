id: "270102-1741-c987-c6dd405639a1"
need: "270102-1741-c987"
needCreatedAt: "2027-01-02T08:41:31.839Z"
digest: a57450d4e4edf5b037ff4d30
key: ""
note: ""
hold: true
by: person
at: "2027-01-02T08:41:31.897Z"
host: desk
sessionId: ""
inSight: []
partOf: "y"
only:
  - path: /tmp/needs-test-TgDeLK/project/pool-a.ts
left:
  - path: /tmp/needs-test-TgDeLK/project/pool-b.ts
