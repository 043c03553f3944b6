format: 1
title: A node keeps its place in the node order when a foreign pod or a resize changes its usage
cause: Node notifies the node collection, which keeps each score, only of its own allocations coming and going. UpdateAllocatedResource and the paths for foreign pods do not.
function: Node.UpdateAllocatedResource
harm: wrong-decision
affects: v1.8.0 to v1.9.0
shim: true
shows:
  - 'order: node chosen against the fair policy'
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-node, node: n2, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a}
  - {op: ask, app: app1, key: k1, size: {memory: 1}}
  - {op: foreign, key: f1, node: n1, size: {memory: 1}}
  - {op: schedule}
