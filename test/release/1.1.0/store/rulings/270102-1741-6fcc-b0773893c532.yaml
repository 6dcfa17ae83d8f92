id: "270102-1741-6fcc-b0773893c532"
need: "270102-1741-6fcc"
needCreatedAt: "2027-01-02T08:41:31.258Z"
digest: comment
key: ""
note: Why not 100?
hold: true
by: person
at: "2027-01-02T08:41:31.343Z"
host: desk
sessionId: ""
of: a069bade01cc3fd8b91f456e
type: comment
