format: 1
title: A queue that was over its application limit starts an application while it is still at the limit
cause: Queue.incRunningApps stops counting at the limit, but decRunningApps counts every application that ends.
function: Queue.incRunningApps
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'limits: queue application limit exceeded after cycle that places an ask'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, maxapplications: 1}
steps:
  - {op: add-node, node: n1, capacity: {memory: 3}}
  - {op: add-app, app: app1, queue: root.a}
  - {op: add-app, app: app2, queue: root.a}
  - {op: add-app, app: app3, queue: root.a}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n1}
  - {op: recover, app: app2, key: k2, size: {memory: 1}, node: n1}
  - {op: release, key: k1}
  - {op: ask, app: app3, key: k3, size: {memory: 1}}
  - {op: schedule}
