format: 1
title: After a restart, an application that fell back to root.default is in the recovery queue
cause: The shim forces a recovered application, and the core's AppPlacementManager falls back to root.default only if its last rule, the recovery rule, gives nothing.
function: AppPlacementManager.PlaceApplication
harm: wrong-decision
affects: shim v1.8.0 to v1.9.0
shim: true
shows:
  - 'restart-keeps-state: queue changed to the recovery queue'
config:
  partitions:
    - name: default
      queues:
        - {name: root, submitacl: '*', queues: [{name: default}]}
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-pod, key: p1, app: job, size: {memory: 1}}
  - {op: schedule, cycles: 3}
  - {op: restart}
  - {op: schedule, cycles: 3}
