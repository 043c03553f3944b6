format: 1
title: An ask that fits waits for ever behind unschedulable ones, if its queue has a back-off
cause: Application.tryAllocate starts again from the first ask after each back-off, and so reaches the threshold at the same place.
function: Application.tryAllocate
harm: hang
affects: v1.8.0 to v1.9.0
shows:
  - 'progress: ask that fits a node starved by back-off'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: b, properties: {application.unschedasks.backoff: '1', application.unschedasks.backoff.delay: 5s}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.b}
  - {op: ask, app: app1, key: k1, size: {memory: 1}}
  - {op: refuse, key: k1, node: n1}
  - {op: ask, app: app1, key: k2, size: {memory: 1}}
  - {op: schedule}
  - {op: advance, seconds: 16}
  - {op: schedule}
