id: "270102-1741-6fcc-23c10e7db0c9"
need: "270102-1741-6fcc"
needCreatedAt: "2027-01-02T08:41:31.258Z"
digest: comment
key: ""
note: The export needs more.
hold: true
by: agent
at: "2027-01-02T08:41:31.442Z"
host: desk
sessionId: s1
of: a069bade01cc3fd8b91f456e
type: comment
