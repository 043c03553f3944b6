format: 1
title: An ask that the cycle places on a node while it is removed is both pending and allocated
cause: When PartitionContext.allocate finds the node gone, it only makes the ask pending again. It neither takes back what tryNode booked, nor knows whether the removal has already told the RM of its end.
root-cause: The cycle books its choice in steps, and a removal can come between them
function: PartitionContext.allocate
harm: lost-capacity
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'rm-view: pending ask unknown to the RM, in a race of cycle and remove-node'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-app, app: job, queue: root.a}
  - {op: ask, app: job, key: k1, size: {memory: 1}}
  - {op: pause, goroutine: cycle, function: PartitionContext.allocate}
  - {op: schedule}
  - {op: remove-node, node: n1}
  - {op: resume}
