format: 1
title: A foreign pod on a node that left and returned takes no room
cause: PartitionContext.removeNode keeps the node's entries in foreignAllocs, so sending one again is handled as an update.
function: PartitionContext.removeNode
harm: wrong-decision
affects: v1.7.0 to v1.9.0
shim: true
shows:
  - 'ledgers: node occupied too low after new foreign pod'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: foreign, key: f1, node: n1, size: {memory: 1}}
  - {op: remove-node, node: n1}
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: foreign, key: f1, node: n1, size: {memory: 1}}
