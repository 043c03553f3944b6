format: 1
title: A key that lost its node, or timed out, is ignored when it is sent again
cause: Node removal and timeout confirmations drop the allocation but keep its request, which PartitionContext.UpdateAllocation then takes for a live one.
function: PartitionContext.removeNodeAllocations
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'rm-view: ask lost after reuse of a key that the core still lists'
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-app, app: job, queue: root.a}
  - {op: recover, app: job, key: k1, size: {memory: 1}, node: n1}
  - {op: remove-node, node: n1}
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: recover, app: job, key: k1, size: {memory: 1}, node: n1}
