format: 1
title: User and group limits on a queue with capitals in its name are never applied
cause: ugm.Manager.internalProcessConfig builds the path from the name as written, and queues have theirs in lower case.
function: Manager.internalProcessConfig
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'limits: user limit exceeded with capitals in a queue name after cycle that places an ask'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: Sales, limits: [{limit: user, users: [user1], maxresources: {memory: 1}}]}
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-app, app: job, queue: root.sales}
  - {op: ask, app: job, key: k1, size: {memory: 2}}
  - {op: schedule}
