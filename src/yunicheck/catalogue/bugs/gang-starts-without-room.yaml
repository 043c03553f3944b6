format: 1
title: A gang takes room in a queue that has too little left for all of it
cause: The gang's total is compared with the queue's maximum when it is submitted, and never with the queue's headroom, as the design gang_scheduling asks.
function: Application.tryAllocate
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'limits: gang starts without room'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, resources: {max: {memory: 2}}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-app, app: job, queue: root.a}
  - {op: recover, app: job, key: k1, size: {memory: 1}, node: n1}
  - {op: add-app, app: gang, queue: root.a, gang: {size: {memory: 2}}}
  - {op: ask, app: gang, key: ph1, size: {memory: 1}, task-group: workers, placeholder: true}
  - {op: schedule}
