format: 1
title: Resizing a victim leaves the queue's preempting total at the old size
cause: Application.UpdateAllocationResources does not touch preemptingResource, and the release subtracts the new size.
root-cause: Every resize is booked as that of a plain, placed allocation
function: Application.UpdateAllocationResources
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'ledgers: queue preempting too high after resize of an allocation that is leaving'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, resources: {guaranteed: {memory: 2}}}
            - {name: b}
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-app, app: low, queue: root.b}
  - {op: recover, app: low, key: v1, size: {memory: 2}, node: n1}
  - {op: add-app, app: high, queue: root.a}
  - {op: ask, app: high, key: k1, size: {memory: 2}}
  - {op: advance, seconds: 31}
  - {op: schedule}
  - {op: resize, key: v1, size: {memory: 1}}
