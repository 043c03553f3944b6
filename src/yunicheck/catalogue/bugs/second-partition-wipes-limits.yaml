format: 1
title: A second partition wipes the first one's user and group limits
cause: Each partition hands its limits to the one ugm.Manager, which takes them for a reload of the partition before.
function: Manager.UpdateConfig
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'limits: user limit exceeded beside another partition after cycle that places an ask'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, limits: [{limit: user, users: [user1], maxresources: {memory: 1}}]}
    - name: second
      queues:
        - {name: root}
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-app, app: job, queue: root.a}
  - {op: ask, app: job, key: k1, size: {memory: 2}}
  - {op: schedule}
