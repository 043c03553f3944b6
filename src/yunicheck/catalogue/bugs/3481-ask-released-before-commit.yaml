format: 1
title: An ask that is released between the cycle's choice and its commit stays on the node and the queue
jira: YUNIKORN-3481
cause: Application.tryNode books the allocation, but its node id is set only later, in PartitionContext.allocate. A release in between finds no node, and skips both the node and the queue. Removing the application there skips the node.
root-cause: The cycle books its choice in steps, and a removal can come between them
function: PartitionContext.allocate
harm: lost-capacity
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'ledgers: queue allocated too high, in a race of cycle and release'
  - 'cross-references: allocation on its node left over, in a race of cycle and release'
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-app, app: job, queue: root.a}
  - {op: ask, app: job, key: k1, size: {memory: 1}}
  - {op: pause, goroutine: cycle, function: PartitionContext.allocate}
  - {op: schedule}
  - {op: release, key: k1}
  - {op: resume}
