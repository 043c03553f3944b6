format: 1
title: A reservation cancelled after its wait leaves the reservation count high
jira: YUNIKORN-3319
cause: The cycle and the preemptor cancel reservations that have waited too long, without telling the partition.
root-cause: Whoever cancels a reservation must tell the partition, and not all do
function: Preemptor.initWorkingState
harm: cosmetic
affects: v1.8.0 to v1.9.0
shim: true
shows:
  - 'counters: partition reservation count too high after cycle that places nothing'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, resources: {guaranteed: {memory: 4}}}
            - {name: b}
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-node, node: spare, capacity: {memory: 1}}
  - {op: add-app, app: low, queue: root.b}
  - {op: add-app, app: job, queue: root.a}
  - {op: recover, app: low, key: v1, size: {memory: 1}, node: n1}
  - {op: ask, app: low, key: k1, size: {memory: 2}, may-preempt: false}
  - {op: advance, seconds: 3}
  - {op: schedule}
  - {op: ask, app: job, key: k2, size: {memory: 2}, priority: 1}
  - {op: advance, seconds: 7300}
  - {op: schedule}
