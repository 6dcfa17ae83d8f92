id: "261102-1803-82cd-f167f7eb3ae7"
need: "261102-1803-82cd"
needCreatedAt: "2026-11-02T09:03:07.000Z"
digest: a8c9e324eaf526ca81487788
key: "y"
note: Watch the connection count.
hold: false
by: person
at: "2026-11-02T09:06:14.000Z"
host: laptop
sessionId: ""
inSight: []
