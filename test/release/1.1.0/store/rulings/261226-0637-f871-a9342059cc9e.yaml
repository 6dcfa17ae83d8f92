id: "261226-0637-f871-a9342059cc9e"
need: "261226-0637-f871"
needCreatedAt: "2026-12-25T21:37:34.533Z"
digest: "5fa0e15e97d20252cc06d4ff"
key: ""
note: ""
hold: true
by: person
at: "2026-12-25T21:37:34.666Z"
host: desk
sessionId: ""
inSight: []
partOf: "y"
only:
  - path: /tmp/needs-test-V8Vn1O/project/pool-a.ts
left:
  - path: /tmp/needs-test-V8Vn1O/project/pool-b.ts
